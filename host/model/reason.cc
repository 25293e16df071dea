#include "host/model/reason.h"

#include <fmt/format.h>

#include <array>

namespace berth {

std::string_view text_of(Reason reason, Symbol detail) {
  switch (reason) {
    case Reason::kNotNamed: return "node(s) didn't satisfy plugin(s) [NodeAffinity]";
    case Reason::kOutsideDomain: return "node(s) were outside the gang's topology domain";
    case Reason::kCordoned: return "node(s) were unschedulable";
    case Reason::kTainted:
      return detail.empty() ? "node(s) had untolerated taint(s)" : "node(s) had untolerated taint ";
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
    case Reason::kNoDevices: return "cannot allocate all claims";
    case Reason::kInvalidPools: return "invalid resource pools were encountered";
    case Reason::kClaimOutOfReach: return "resourceclaim not available on the node";
    case Reason::kMissingFeatures: return "node(s) didn't match Pod's required features";
    case Reason::kError: return "node(s) made a filter fail";
    case Reason::kStated:
    case Reason::kCount: break;
    case Reason::kNoVictims: return "No preemption victims found for incoming pod";
    case Reason::kPreemptionUnhelpful: return "Preemption is not helpful for scheduling";
  }
  return {};
}

bool eviction_may_lift(Reason reason) {
  using enum Reason;
  constexpr std::array kLiftable{kPorts,          kTooManyPods, kInsufficient,    kDiskConflict,        kClaimInUse,
                                 kTooManyVolumes, kSpreadSkew,  kPodAntiAffinity, kExistingAntiAffinity};
  return std::ranges::find(kLiftable, reason) != kLiftable.end();
}

std::string to_string(const Objection& objection) {
  return fmt::format("{}{}", text_of(objection.reason, objection.detail), objection.detail.text());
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

}  // namespace berth
