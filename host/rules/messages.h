// kube-scheduler's message for a pod that fits nowhere.
#pragma once

#include "host/model/decision.h"
#include "host/model/profile.h"

namespace berth {

/// The first taint that keeps the pod off the node. Null if none does.
const Taint* first_untolerated(const Node& node, const PodSpec& spec);
Objection taint_objection(const Taint& taint, Rules rules);

/// Why preemption made no room.
struct NoPreemption {
  enum class Cause : std::uint8_t { kNoCandidate, kNever, kGangIsPlaced, kAwaitsVictims, kExtendersRefused };

  Cause cause = Cause::kNoCandidate;
  Rejections rejections;
  Symbol needs_no_victim;  ///< The first node, if any, that only an extender rejected.
  Symbol erring_node;      ///< The first on which a filter failed once the victims had gone.
  FailurePtr error;        ///< What it said there.

  void note_needs_no_victim(Symbol node) {
    if (needs_no_victim.empty() || node < needs_no_victim) needs_no_victim = node;
  }
  /// For a node where no victims could be chosen. With no objection once they have all gone, gangs are to blame.
  void note_no_victims_help(Symbol node, const Objections& without_them) {
    if (without_them == Objections{{Reason::kError}} && (erring_node.empty() || node < erring_node)) erring_node = node;
    rejections.add(without_them.empty()
                       ? Objections{{Reason::kStated, Symbol("node(s) had gangs that cannot be evicted whole")}}
                       : without_them);
  }
  /// A pod that may not preempt keeps its nominated node.
  bool keeps_nomination() const { return cause != Cause::kNoCandidate && cause != Cause::kExtendersRefused; }
};

FailurePtr describe(const Rejections& rejections, const NoPreemption& preemption, const Pod& pod,
                    const Profile& profile);
/// Of a pod for which preemption has found a node.
FailurePtr describe(const Rejections& rejections, Rules rules);

/// Of a pod that a plugin's PreFilter has rejected, before any node was looked at.
FailurePtr describe_pre_filter(Plugin plugin, std::string_view problem, const Pod& pod, const Profile& profile,
                               std::int32_t nodes);

}  // namespace berth
