#include "host/model/decision.h"

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

namespace berth {
namespace {

std::string_view text_of(Reason reason) {
  switch (reason) {
    case Reason::kNotNamed: return "node(s) didn't satisfy plugin(s) [NodeAffinity]";
    case Reason::kCordoned: return "node(s) were unschedulable";
    case Reason::kTainted: return "node(s) had untolerated taint(s)";
    case Reason::kEnforcedAffinity: return "node(s) didn't match scheduler-enforced node affinity";
    case Reason::kNodeAffinity: return "node(s) didn't match Pod's node affinity/selector";
    case Reason::kPorts: return "node(s) didn't have free ports for the requested pod ports";
    case Reason::kTooManyPods: return "Too many pods";
    case Reason::kInsufficient: return "Insufficient ";
    case Reason::kSpreadLabel: return "node(s) didn't match pod topology spread constraints (missing required label)";
    case Reason::kSpreadSkew: return "node(s) didn't match pod topology spread constraints";
    case Reason::kPodAffinity: return "node(s) didn't match pod affinity rules";
    case Reason::kPodAntiAffinity: return "node(s) didn't match pod anti-affinity rules";
    case Reason::kExistingAntiAffinity: return "node(s) didn't satisfy existing pods anti-affinity rules";
  }
  return {};
}

/// "2 Insufficient cpu", in pieces.
struct Phrase {
  std::int32_t nodes;
  std::string_view text;
  std::string_view resource;
};
using Phrases = absl::InlinedVector<Phrase, 8>;

void append_number(std::string& message, std::int32_t number) {
  const fmt::format_int digits(number);
  message.append(digits.data(), digits.size());
}

void append_heading(std::string& message, std::int32_t nodes) {
  message += "0/";
  append_number(message, nodes);
  message += " nodes are available: ";
}

/// Upstream sorts the finished phrases as text, so "10 ..." precedes "2 ...".
void append_sorted(std::string& message, Phrases phrases) {
  std::ranges::sort(phrases, [](const Phrase& a, const Phrase& b) {
    if (a.nodes == b.nodes) return std::tie(a.text, a.resource) < std::tie(b.text, b.resource);
    return std::string_view(fmt::format_int(a.nodes).c_str()) < std::string_view(fmt::format_int(b.nodes).c_str());
  });
  std::string_view separator;
  for (const Phrase& phrase : phrases) {
    if (phrase.nodes == 0) continue;
    message += std::exchange(separator, ", ");
    append_number(message, phrase.nodes);
    message.append(" ").append(phrase.text).append(phrase.resource);
  }
}

void append_preemption(Failure& failure, const Rejections& rejections, const PodTemplate& pod) {
  failure.message += "preemption: ";
  if (!pod.may_preempt) {
    failure.message += "not eligible due to preemptionPolicy=Never.";
  } else if (rejections.with_victims > 0) {
    failure.outcome = Outcome::kNotModelled;
    failure.might_preempt = true;
    failure.message += fmt::format("not modelled: evicting pods of lower priority might make room on {} node(s).",
                                   rejections.with_victims);
  } else {
    append_heading(failure.message, rejections.nodes);
    append_sorted(failure.message,
                  {{rejections.resolvable, "No preemption victims found for incoming pod"},
                   {rejections.nodes - rejections.resolvable, "Preemption is not helpful for scheduling"}});
    failure.message += '.';
  }
}

/// Ends the cause, and adds what the PostFilter plugins say.
void append_post_filters(Failure& failure, const Rejections& rejections, const PodTemplate& pod, const Profile& profile,
                         bool claims_were_examined) {
  failure.cause_size = failure.message.size() - failure.cause_begin;
  failure.message += '.';
  if (profile.runs(Plugin::kDynamicResources, Point::kPostFilter) && !claims_were_examined) {
    failure.message += " not found";  // Upstream's PostFilter misses its PreFilter's state, and errs.
    return;
  }
  std::string_view separator = " ";
  for (const Plugin plugin : profile.at(Point::kPostFilter)) {
    failure.message += std::exchange(separator, ", ");
    if (plugin == Plugin::kDynamicResources) {
      failure.message += "no new claims to deallocate";
    } else {
      append_preemption(failure, rejections, pod);
    }
  }
}

std::shared_ptr<Failure> start_failure(std::int32_t nodes) {
  auto failure = std::make_shared<Failure>(Failure{Outcome::kUnschedulable});
  failure->message.reserve(384);
  append_heading(failure->message, nodes);
  failure->cause_begin = failure->message.size();
  return failure;
}

FailurePtr not_modelled(std::string_view why) {
  constexpr std::string_view kPrefix = "not modelled: ";
  return std::make_shared<Failure>(Failure{Outcome::kNotModelled, fmt::format("{}{}", kPrefix, why), kPrefix.size()});
}

FailurePtr early_failure(const PodTemplate& pod, const Profile& profile, std::int32_t nodes) {
  if (nodes == 0) {
    return std::make_shared<Failure>(Failure{Outcome::kUnschedulable, "no nodes available to schedule pods"});
  }
  const auto named = pod.spec->node_affinity.named_nodes();
  if (!named || !named->empty() || !profile.runs(Plugin::kNodeAffinity, Point::kPreFilter)) return nullptr;

  auto failure = start_failure(nodes);
  failure->message += "pod affinity terms conflict";
  const std::vector<Plugin>& order = profile.at(Point::kPreFilter);
  const bool claims_first =
      std::ranges::find(order, Plugin::kDynamicResources) < std::ranges::find(order, Plugin::kNodeAffinity);
  append_post_filters(*failure, {.nodes = nodes}, pod, profile, claims_first);
  return failure;
}

}  // namespace

bool eviction_may_lift(Reason reason) {
  using enum Reason;
  return reason == kPorts || reason == kTooManyPods || reason == kInsufficient || reason == kSpreadSkew ||
         reason == kPodAntiAffinity || reason == kExistingAntiAffinity;
}

void Rejections::add(Reason reason, std::int32_t rejected, Symbol resource) {
  if (rejected == 0) return;
  for (Count& count : counts) {
    if (count.reason == reason && count.resource == resource) {
      count.nodes += rejected;
      return;
    }
  }
  counts.push_back({reason, resource, rejected});
}

FailurePtr reason_not_to_try(const Pod& pod, const SchedulerConfig& config, std::int32_t nodes) {
  const PodSpec& spec = pod.spec();
  if (spec.gated) {
    return std::make_shared<Failure>(
        Failure{Outcome::kGated, "Scheduling is blocked due to non-empty scheduling gates"});
  }
  if (spec.has_scheduled_volumes) return not_modelled("the pod uses persistent volumes");
  if (spec.has_resource_claims) return not_modelled("the pod uses resource claims");
  if (pod.nominated) return not_modelled("the pod is nominated to a node, where a preemption is under way");
  if (std::ranges::any_of(config.extenders, [&](const Extender& extender) { return extender.judges(spec); })) {
    return not_modelled("a scheduler extender would judge the pod");
  }
  if (std::ranges::any_of(spec.node_affinity.preferred, [](const auto& each) { return each.term.malformed; }) &&
      config.profile_of(spec).runs(Plugin::kNodeAffinity, Point::kScore)) {
    return not_modelled("a preferred node affinity term has a value that makes kube-scheduler fail with an error");
  }
  return early_failure(*pod.from, config.profile_of(spec), nodes);
}

FailurePtr describe(const Rejections& rejections, const PodTemplate& pod, const Profile& profile) {
  auto failure = start_failure(rejections.nodes);
  Phrases phrases;
  for (const auto& count : rejections.counts)
    phrases.push_back({count.nodes, text_of(count.reason), count.resource.text()});
  append_sorted(failure->message, std::move(phrases));
  append_post_filters(*failure, rejections, pod, profile, profile.runs(Plugin::kDynamicResources, Point::kPreFilter));
  return failure;
}

}  // namespace berth
