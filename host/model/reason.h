// Why nodes reject a pod, in kube-scheduler's words.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "host/base/symbol.h"

namespace berth {

/// Why a filter, or preemption, rejects a node.
enum class Reason : std::uint8_t {
  kNotNamed,
  kOutsideDomain,
  kCordoned,
  kTainted,
  kEnforcedAffinity,
  kNodeAffinity,
  kPorts,
  kTooManyPods,
  kInsufficient,
  kDiskConflict,
  kClaimInUse,
  kTooManyVolumes,
  kVolumeAffinity,
  kVolumeMissing,
  kNoVolumeToBind,
  kNoFreeStorage,
  kVolumeZone,
  kSpreadLabel,
  kSpreadSkew,
  kPodAffinity,
  kPodAntiAffinity,
  kExistingAntiAffinity,
  kNoDevices,
  kInvalidPools,
  kClaimOutOfReach,
  kMissingFeatures,
  kError,   ///< The filter fails, or cannot be modelled, which ends the attempt.
  kStated,  ///< In the words of a filter, an extender or a custom plugin, which may give none.
  kNoVictims,
  kPreemptionUnhelpful,
  kCount,
};

/// What comes before the detail.
std::string_view text_of(Reason reason, Symbol detail = {});

/// Whether evicting pods could lift the reason. For kInsufficient it also depends on the amount.
bool eviction_may_lift(Reason reason);

struct Objection {
  Reason reason{};
  Symbol detail;  ///< The resource of kInsufficient, the text of kStated, or the taint if the rules name it.
  bool resolvable = eviction_may_lift(reason);

  bool operator==(const Objection&) const = default;
};

std::string to_string(const Objection& objection);

/// Those of the first filter that rejects a node.
using Objections = std::vector<Objection>;

inline Objections objecting(std::optional<Reason> reason) { return reason ? Objections{{*reason}} : Objections{}; }
inline Objections unless(bool passes, Reason reason) { return passes ? Objections{} : Objections{{reason}}; }
inline bool are_resolvable(const Objections& all) { return std::ranges::all_of(all, &Objection::resolvable); }

/// The nodes that rejected a pod, counted.
struct Rejections {
  struct Count {
    Reason reason;
    Symbol detail;
    std::int32_t nodes;
  };

  std::int32_t nodes = 0;
  std::vector<Count> counts;

  void add(Reason reason, std::int32_t rejected, Symbol detail = {});
  /// One node's.
  void add(const Objections& objections);
};

}  // namespace berth
