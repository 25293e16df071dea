// What became of a pod and, if it was not placed, why.
#pragma once

#include <memory>
#include <stdexcept>

#include "host/base/enum_set.h"
#include "host/model/pod.h"
#include "host/model/reason.h"

namespace berth {

enum class Outcome : std::uint8_t { kUnschedulable, kGated, kWaiting, kNotModelled, kError, kQuotaExceeded, kLost };
inline constexpr std::size_t kOutcomeCount = static_cast<std::size_t>(Outcome::kLost) + 1;

struct Failure {
  Outcome outcome;
  std::string message;
  std::size_t cause_begin = 0;
  std::size_t cause_size = std::string::npos;
  EnumSet<Reason> reasons;  ///< Those that some node gave.
  bool keeps_nomination = false;
  EnumSet<Reason> reasons_without_victims;       ///< Those that preemption met.
  std::optional<std::int64_t> promised_seconds;  ///< Under backfill, its workload starts within so many.

  /// The message without its boilerplate.
  std::string_view cause() const { return std::string_view(message).substr(cause_begin, cause_size); }
};
inline FailurePtr make_failure(Outcome outcome, std::string message) {
  return std::make_shared<const Failure>(Failure{outcome, std::move(message)});
}

FailurePtr not_modelled(std::string_view why);

/// Ends one pod's attempt, and changes nothing.
struct AttemptError : std::runtime_error {
  AttemptError(Outcome outcome, std::string_view why);
  explicit AttemptError(FailurePtr known) : std::runtime_error(known->message), failure(std::move(known)) {}

  FailurePtr failure;
};

/// The storage that a claim which waited for its first consumer gets on its pod's node.
struct VolumeChoice {
  Symbol claim;
  Symbol volume;  ///< Empty if one is to be provisioned.
};

/// One of a pod's ResourceClaims, as it is once the pod has its node.
struct ClaimChoice {
  Symbol entry;  ///< Its name in the pod.
  ClaimPtr claim;
  bool is_new;  ///< It has been allocated for this pod.
};

/// What has been set aside for a pod: by host filters on its node, and by its ClusterQueue.
struct Reservations {
  std::vector<VolumeChoice> volumes;
  std::vector<ClaimChoice> claims;
  std::vector<ClaimPtr> freed;  ///< Claims that kept the pod from other nodes. Even a pod that fails may have some.
  Symbol cluster_queue;
  Symbol flavors;                    ///< As Pod::flavors.
  std::vector<const Pod*> requeued;  ///< Those of its victims that the queue has chosen, by NAMESPACE/NAME.

  bool empty() const { return volumes.empty() && claims.empty() && freed.empty() && cluster_queue.empty(); }
};

struct Decision {
  const Pod* pod = nullptr;
  Symbol node;                                   ///< Empty if it was not placed.
  FailurePtr failure;                            ///< Null if it was.
  PodId id = kNoPod;                             ///< With which the solver's state can remove it again.
  std::vector<const Pod*> victims;               ///< By NAMESPACE/NAME.
  std::shared_ptr<const Reservations> reserved;  ///< Null if nothing was.

  /// Each with the name of its claim in the pod.
  std::vector<std::pair<Symbol, Allocation::Result>> devices() const;
};

bool goes_first_by_name(const Pod* a, const Pod* b);

/// One attempt's normalised and weighted scores.
struct ScoreTable {
  std::vector<Symbol> nodes;  ///< The feasible ones, in byte order.
  std::vector<std::pair<std::string_view, std::vector<std::int64_t>>> plugins;
};

}  // namespace berth
