#include "host/model/decision.h"

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include "host/rules/extensions.h"
#include "host/rules/pod_volumes.h"

namespace berth {
namespace {

std::string_view text_of(Reason reason) {
  switch (reason) {
    case Reason::kNotNamed: return "node(s) didn't satisfy plugin(s) [NodeAffinity]";
    case Reason::kOutsideDomain: return "node(s) were outside the gang's topology domain";
    case Reason::kCordoned: return "node(s) were unschedulable";
    case Reason::kTainted: return "node(s) had untolerated taint(s)";
    case Reason::kEnforcedAffinity: return "node(s) didn't match scheduler-enforced node affinity";
    case Reason::kNodeAffinity: return "node(s) didn't match Pod's node affinity/selector";
    case Reason::kPorts: return "node(s) didn't have free ports for the requested pod ports";
    case Reason::kTooManyPods: return "Too many pods";
    case Reason::kInsufficient: return "Insufficient ";
    case Reason::kDiskConflict: return "node(s) had no available disk";
    case Reason::kClaimInUse:
      return "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by "
             "another pod";
    case Reason::kTooManyVolumes: return "node(s) exceed max volume count";
    case Reason::kVolumeAffinity: return "node(s) didn't match PersistentVolume's node affinity";
    case Reason::kVolumeMissing: return "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)";
    case Reason::kNoVolumeToBind: return "node(s) didn't find available persistent volumes to bind";
    case Reason::kNoFreeStorage: return "node(s) did not have enough free storage";
    case Reason::kVolumeZone: return "node(s) had no available volume zone";
    case Reason::kSpreadLabel: return "node(s) didn't match pod topology spread constraints (missing required label)";
    case Reason::kSpreadSkew: return "node(s) didn't match pod topology spread constraints";
    case Reason::kPodAffinity: return "node(s) didn't match pod affinity rules";
    case Reason::kPodAntiAffinity: return "node(s) didn't match pod anti-affinity rules";
    case Reason::kExistingAntiAffinity: return "node(s) didn't satisfy existing pods anti-affinity rules";
    case Reason::kStated: break;
    case Reason::kNoVictims: return "No preemption victims found for incoming pod";
    case Reason::kPreemptionUnhelpful: return "Preemption is not helpful for scheduling";
  }
  return {};
}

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
  for (const Rejections::Count& each : rejections.counts) failure->reasons |= 1U << static_cast<int>(each.reason);
  return failure;
}

FailurePtr not_modelled(std::string_view why) {
  constexpr std::string_view kPrefix = "not modelled: ";
  return std::make_shared<Failure>(Failure{Outcome::kNotModelled, fmt::format("{}{}", kPrefix, why), kPrefix.size()});
}

FailurePtr pre_filter_failure(const Pod& pod, const PodVolumes& volumes, const Profile& profile, const Storage& storage,
                              std::int32_t nodes) {
  const auto named = pod.spec().node_affinity.named_nodes();
  const bool terms_conflict = named && named->empty();
  if (!terms_conflict && pod.spec().volumes.empty()) return nullptr;
  bool claims_were_examined = false;
  for (const Plugin plugin : profile.at(Point::kPreFilter)) {
    claims_were_examined |= plugin == Plugin::kDynamicResources;
    const std::string problem = plugin == Plugin::kNodeAffinity && terms_conflict
                                    ? "pod affinity terms conflict"
                                    : volume_problem(plugin, pod, volumes, storage);
    if (problem.empty()) continue;
    auto failure = start_failure({nodes});
    failure->message += " " + problem;
    NoPreemption preemption{
        pod.pod_template->may_preempt ? NoPreemption::Cause::kNoCandidate : NoPreemption::Cause::kNever, {nodes}};
    preemption.rejections.add(Reason::kPreemptionUnhelpful, nodes);
    append_post_filters(*failure, preemption, profile, claims_were_examined);
    return failure;
  }
  return nullptr;
}

}  // namespace

bool eviction_may_lift(Reason reason) {
  using enum Reason;
  constexpr std::array kLiftable{kPorts,          kTooManyPods, kInsufficient,    kDiskConflict,        kClaimInUse,
                                 kTooManyVolumes, kSpreadSkew,  kPodAntiAffinity, kExistingAntiAffinity};
  return std::ranges::find(kLiftable, reason) != kLiftable.end();
}

std::string to_string(const Objection& objection) {
  return fmt::format("{}{}", text_of(objection.reason), objection.detail.text());
}

void Rejections::add(Reason reason, std::int32_t rejected, Symbol detail) {
  if (rejected == 0 || (reason == Reason::kStated && detail.empty())) return;
  for (Count& count : counts) {
    if (count.reason == reason && count.detail == detail) {
      count.nodes += rejected;
      return;
    }
  }
  counts.reserve(8);
  counts.push_back({reason, detail, rejected});
}

void Rejections::add(const Objections& objections) {
  for (const Objection& each : objections) add(each.reason, 1, each.detail);
}

AttemptError::AttemptError(Outcome outcome, std::string_view why)
    : std::runtime_error(std::string(why)),
      failure(outcome == Outcome::kNotModelled ? not_modelled(why)
                                               : std::make_shared<Failure>(Failure{outcome, what()})) {}

bool goes_first_by_name(const Pod* a, const Pod* b) {
  return a->pod_template->name_space == b->pod_template->name_space ? a->name < b->name
                                                                    : a->full_name() < b->full_name();
}

FailurePtr gated_failure() {
  return std::make_shared<Failure>(Failure{Outcome::kGated, "Scheduling is blocked due to non-empty scheduling gates"});
}

FailurePtr reason_not_to_try(const Pod& pod, const PodVolumes& volumes, const SchedulerConfig& config,
                             const Storage& storage, std::int32_t nodes) {
  const PodSpec& spec = pod.spec();
  const Profile& profile = config.profile_of(spec);
  if (!pod.displaced_from.empty() && pod.pod_template->owner.kind == OwnerKind::kNone) {
    return std::make_shared<Failure>(Failure{Outcome::kLost, "lost: it has no controller to make it again"});
  }
  if (spec.gated) return gated_failure();
  if (spec.has_resource_claims) return not_modelled("the pod uses resource claims");
  const auto judges = [&](const Extender& each) { return each.judges_nodes() && each.manages(spec); };
  if (!config.extender_calls && std::ranges::any_of(config.extenders, judges)) return not_modelled(kExtenderNotCalled);
  if (std::ranges::any_of(spec.node_affinity.preferred, [](const auto& each) { return each.term.malformed; }) &&
      profile.runs(Plugin::kNodeAffinity, Point::kScore)) {
    return not_modelled("a preferred node affinity term has a value that makes kube-scheduler fail with an error");
  }
  if (nodes == 0)
    return std::make_shared<Failure>(Failure{Outcome::kUnschedulable, "no nodes available to schedule pods"});
  return pre_filter_failure(pod, volumes, profile, storage, nodes);
}

FailurePtr describe(const Rejections& rejections, const NoPreemption& preemption, const Profile& profile) {
  auto failure = start_failure(rejections);
  append_post_filters(*failure, preemption, profile, profile.runs(Plugin::kDynamicResources, Point::kPreFilter));
  return failure;
}

FailurePtr describe(const Rejections& rejections) {
  auto failure = start_failure(rejections);
  end_cause(*failure);
  return failure;
}

}  // namespace berth
