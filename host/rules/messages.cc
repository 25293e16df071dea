#include "host/rules/messages.h"

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

namespace berth {
namespace {

/// "2 Insufficient cpu", in pieces.
struct Phrase {
  std::int32_t nodes;
  std::string_view text;
  std::string_view resource;
};

void append_number(std::string& message, std::int32_t number) {
  const fmt::format_int digits(number);
  message.append(digits.data(), digits.size());
}

void append_heading(std::string& message, std::int32_t nodes) {
  message += "0/";
  append_number(message, nodes);
  message += " nodes are available:";
}

/// Upstream sorts the finished phrases as text, so "10 ..." precedes "2 ...".
void append_counts(std::string& message, const Rejections& rejections) {
  absl::InlinedVector<Phrase, 8> phrases;
  for (const auto& [reason, detail, nodes] : rejections.counts) {
    phrases.push_back(reason == Reason::kStated ? Phrase{nodes, detail.text()}
                                                : Phrase{nodes, text_of(reason), detail.text()});
  }
  std::ranges::sort(phrases, [](const Phrase& a, const Phrase& b) {
    if (a.nodes == b.nodes) return std::tie(a.text, a.resource) < std::tie(b.text, b.resource);
    return std::string_view(fmt::format_int(a.nodes).c_str()) < std::string_view(fmt::format_int(b.nodes).c_str());
  });
  std::string_view separator = " ";
  for (const Phrase& phrase : phrases) {
    message += std::exchange(separator, ", ");
    append_number(message, phrase.nodes);
    message.append(" ").append(phrase.text).append(phrase.resource);
  }
}

void append_preemption(std::string& message, const NoPreemption& preemption) {
  using enum NoPreemption::Cause;
  message += "preemption: ";
  switch (preemption.cause) {
    case kNever: message += "not eligible due to preemptionPolicy=Never."; break;
    case kGangIsPlaced: message += "not tried, as the gang has its minimum without it."; break;
    case kAwaitsVictims: message += "not eligible due to a terminating pod on the nominated node."; break;
    case kExtendersRefused: message += "no candidate node for preemption"; break;
    case kNoCandidate:
      append_heading(message, preemption.rejections.nodes);
      append_counts(message, preemption.rejections);
      message += '.';
  }
}

void end_cause(Failure& failure) {
  if (failure.message.size() > failure.cause_begin) {
    failure.cause_size = failure.message.size() - failure.cause_begin;
    failure.message += '.';
  } else {
    failure.cause_begin = 0;
  }
}

/// Ends the cause, and adds what the PostFilter plugins say.
void append_post_filters(Failure& failure, const NoPreemption& preemption, const Profile& profile,
                         bool claims_were_examined) {
  end_cause(failure);
  failure.keeps_nomination = preemption.keeps_nomination();
  std::string& message = failure.message;
  if (profile.runs(Plugin::kDynamicResources, Point::kPostFilter) && !claims_were_examined) {
    message += " not found";  // Upstream's PostFilter misses its PreFilter's state, and errs.
    return;
  }
  if (!preemption.needs_no_victim.empty()) {
    message +=
        fmt::format(" preemption: expected at least one victim pod on node \"{}\"", preemption.needs_no_victim.text());
    return;
  }
  std::string_view separator = " ";
  for (const Plugin plugin : profile.at(Point::kPostFilter)) {
    message += std::exchange(separator, ", ");
    if (plugin == Plugin::kDynamicResources) {
      message += "no new claims to deallocate";
    } else {
      append_preemption(message, preemption);
    }
  }
}

std::shared_ptr<Failure> start_failure(const Rejections& rejections) {
  auto failure = std::make_shared<Failure>(Failure{Outcome::kUnschedulable});
  failure->message.reserve(384);
  append_heading(failure->message, rejections.nodes);
  failure->cause_begin = failure->message.size() + 1;
  append_counts(failure->message, rejections);
  for (const Rejections::Count& each : rejections.counts) failure->reasons.insert(each.reason);
  return failure;
}

}  // namespace

FailurePtr describe(const Rejections& rejections, const NoPreemption& preemption, const Profile& profile) {
  auto failure = start_failure(rejections);
  append_post_filters(*failure, preemption, profile, profile.runs(Plugin::kDynamicResources, Point::kPreFilter));
  for (const Rejections::Count& each : preemption.rejections.counts)
    failure->reasons_without_victims.insert(each.reason);
  return failure;
}

FailurePtr describe(const Rejections& rejections) {
  auto failure = start_failure(rejections);
  end_cause(*failure);
  return failure;
}

FailurePtr describe_pre_filter(Plugin plugin, std::string_view problem, const Pod& pod, const Profile& profile,
                               std::int32_t nodes) {
  auto failure = start_failure({nodes});
  failure->message.append(" ").append(problem);
  NoPreemption preemption{
      pod.pod_template->may_preempt ? NoPreemption::Cause::kNoCandidate : NoPreemption::Cause::kNever, {nodes}};
  preemption.rejections.add(Reason::kPreemptionUnhelpful, nodes);
  const std::vector<Plugin>& order = profile.at(Point::kPreFilter);
  append_post_filters(*failure, preemption, profile,
                      std::ranges::find(order, Plugin::kDynamicResources) <= std::ranges::find(order, plugin));
  return failure;
}

}  // namespace berth
