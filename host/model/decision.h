// What became of a pod and, if it was not placed, why: in kube-scheduler's words.
#pragma once

#include <absl/container/inlined_vector.h>

#include <stdexcept>

#include "host/model/profile.h"
#include "host/rules/pod_volumes.h"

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
  kStated,  ///< In the words of an extender or a custom plugin, which may give none.
  kNoVictims,
  kPreemptionUnhelpful,
};

/// Whether evicting pods could lift the reason. For kInsufficient it also depends on the amount.
bool eviction_may_lift(Reason reason);

struct Objection {
  Reason reason;
  Symbol detail;  ///< The resource of kInsufficient, or the text of kStated.
  bool resolvable = eviction_may_lift(reason);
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

/// Why preemption made no room.
struct NoPreemption {
  enum class Cause : std::uint8_t { kNoCandidate, kNever, kGangIsPlaced, kAwaitsVictims, kExtendersRefused };

  Cause cause = Cause::kNoCandidate;
  Rejections rejections;
  Symbol needs_no_victim;  ///< The first node, if any, that only an extender rejected.

  void note_needs_no_victim(Symbol node) {
    if (needs_no_victim.empty() || node < needs_no_victim) needs_no_victim = node;
  }
  /// A pod that may not preempt keeps its nominated node.
  bool keeps_nomination() const { return cause != Cause::kNoCandidate && cause != Cause::kExtendersRefused; }
};

enum class Outcome : std::uint8_t { kUnschedulable, kGated, kWaiting, kNotModelled, kError, kLost };
inline constexpr std::size_t kOutcomeCount = static_cast<std::size_t>(Outcome::kLost) + 1;

struct Failure {
  Outcome outcome;
  std::string message;
  std::size_t cause_begin = 0;
  std::size_t cause_size = std::string::npos;
  std::uint32_t reasons = 0;  ///< A bit for each that some node gave.
  bool keeps_nomination = false;

  bool has(Reason reason) const { return (reasons >> static_cast<int>(reason) & 1U) != 0; }
  /// The message without its boilerplate.
  std::string_view cause() const { return std::string_view(message).substr(cause_begin, cause_size); }
};
using FailurePtr = std::shared_ptr<const Failure>;

/// Ends one pod's attempt, and changes nothing.
struct AttemptError : std::runtime_error {
  AttemptError(Outcome outcome, std::string_view why);

  FailurePtr failure;
};

struct Decision {
  const Pod* pod = nullptr;
  Symbol node;                      ///< Empty if it was not placed.
  FailurePtr failure;               ///< Null if it was.
  PodId id = kNoPod;                ///< With which the solver's state can remove it again.
  std::vector<const Pod*> victims;  ///< By NAMESPACE/NAME.
};

bool goes_first_by_name(const Pod* a, const Pod* b);

FailurePtr gated_failure();

/// Null, unless the pod is gated, needs something that berth does not model, or fails before any
/// node is filtered.
FailurePtr reason_not_to_try(const Pod& pod, const PodVolumes& volumes, const SchedulerConfig& config,
                             const Storage& storage, std::int32_t nodes);

FailurePtr describe(const Rejections& rejections, const NoPreemption& preemption, const Profile& profile);
/// Of a pod for which preemption has found a node.
FailurePtr describe(const Rejections& rejections);

/// One attempt's normalised and weighted scores.
struct ScoreTable {
  std::vector<Symbol> nodes;  ///< The feasible ones, in byte order.
  std::vector<std::pair<std::string_view, std::vector<std::int64_t>>> plugins;
};

}  // namespace berth
