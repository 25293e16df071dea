#include "host/rules/messages.h"

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include "host/rules/devices/claim_ledger.h"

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

std::string_view wording_of(Reason reason, Symbol detail, Rules rules) {
  if (reason == Reason::kVolumeAffinity && !rules.has(Since::kVolumeAffinityIsReworded))
    return "node(s) had volume node affinity conflict";
  if (reason == Reason::kClaimInUse && !rules.has(Since::kClaimInUseIsReworded))
    return "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode";
  return text_of(reason, detail);
}

/// Upstream sorts the finished phrases as text, so "10 ..." precedes "2 ...".
void append_counts(std::string& message, const Rejections& rejections, Rules rules) {
  absl::InlinedVector<Phrase, 8> phrases;
  for (const auto& [reason, detail, nodes] : rejections.counts) {
    phrases.push_back(reason == Reason::kStated ? Phrase{nodes, detail.text()}
                                                : Phrase{nodes, wording_of(reason, detail, rules), detail.text()});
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

void append_preemption(std::string& message, const NoPreemption& preemption, Rules rules) {
  using enum NoPreemption::Cause;
  message += "preemption: ";
  switch (preemption.cause) {
    case kNever: message += "not eligible due to preemptionPolicy=Never."; break;
    case kGangIsPlaced: message += "not tried, as the gang has its minimum without it."; break;
    case kAwaitsVictims: message += "not eligible due to a terminating pod on the nominated node."; break;
    case kExtendersRefused: message += "no candidate node for preemption"; break;
    case kNoCandidate:
      append_heading(message, preemption.rejections.nodes);
      append_counts(message, preemption.rejections, rules);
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
                         bool claims_were_examined, bool has_claims = false) {
  end_cause(failure);
  failure.keeps_nomination = preemption.keeps_nomination();
  std::string& message = failure.message;
  if (profile.runs(Plugin::kDynamicResources, Point::kPostFilter) && !claims_were_examined) {
    message += " not found";  // Upstream's PostFilter misses its PreFilter's state, and errs.
    return;
  }
  if (preemption.error) {
    message += " preemption: " + preemption.error->message;
    return;
  }
  if (!preemption.needs_no_victim.empty()) {
    message +=
        fmt::format(" preemption: expected at least one victim pod on node \"{}\"", preemption.needs_no_victim.text());
    return;
  }
  std::string_view separator = " ";
  for (const Plugin plugin : profile.at(Point::kPostFilter)) {
    if (plugin == Plugin::kDynamicResources && profile.rules().has(Since::kDevicePostFilterIsSilent)) continue;
    message += std::exchange(separator, ", ");
    if (plugin == Plugin::kDynamicResources) {
      message += has_claims ? "still not schedulable" : "no new claims to deallocate";
    } else {
      append_preemption(message, preemption, profile.rules());
    }
  }
}

std::shared_ptr<Failure> start_failure(const Rejections& rejections, Rules rules) {
  auto failure = std::make_shared<Failure>(Failure{Outcome::kUnschedulable});
  failure->message.reserve(384);
  append_heading(failure->message, rejections.nodes);
  failure->cause_begin = failure->message.size() + 1;
  append_counts(failure->message, rejections, rules);
  for (const Rejections::Count& each : rejections.counts) failure->reasons.insert(each.reason);
  return failure;
}

}  // namespace

const Taint* first_untolerated(const Node& node, const PodSpec& spec) {
  const auto found = std::ranges::find_if(
      node.taints, [&](const Taint& each) { return each.is_hard() && !is_tolerated(each, spec.tolerations); });
  return found != node.taints.end() ? &*found : nullptr;
}

Objection taint_objection(const Taint& taint, Rules rules) {
  if (rules.has(Since::kTaintsAreNotNamed)) return {Reason::kTainted};
  return {Reason::kTainted, Symbol(fmt::format("{{{}: {}}}", taint.key.text(), taint.value.text()))};
}

FailurePtr describe(const Rejections& rejections, const NoPreemption& preemption, const Pod& pod,
                    const Profile& profile) {
  if (preemption.error && preemption.error->outcome == Outcome::kNotModelled) return preemption.error;
  auto failure = start_failure(rejections, profile.rules());
  const bool has_claims =
      std::ranges::any_of(pod.spec().claims, [&](const PodClaim& each) { return claim_key(pod, each).has_value(); });
  append_post_filters(*failure, preemption, profile, profile.runs(Plugin::kDynamicResources, Point::kPreFilter),
                      has_claims);
  for (const Rejections::Count& each : preemption.rejections.counts)
    failure->reasons_without_victims.insert(each.reason);
  return failure;
}

FailurePtr describe(const Rejections& rejections, Rules rules) {
  auto failure = start_failure(rejections, rules);
  end_cause(*failure);
  return failure;
}

FailurePtr describe_pre_filter(Plugin plugin, std::string_view problem, const Pod& pod, const Profile& profile,
                               std::int32_t nodes) {
  auto failure = start_failure({nodes}, profile.rules());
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
