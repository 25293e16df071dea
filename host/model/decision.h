// What became of a pod and, if it was not placed, why: in kube-scheduler's words.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/model/profile.h"

namespace berth {

/// Why a filter rejects a node.
enum class Reason : std::uint8_t {
  kNotNamed,
  kCordoned,
  kTainted,
  kEnforcedAffinity,
  kNodeAffinity,
  kPorts,
  kTooManyPods,
  kInsufficient,
  kSpreadLabel,
  kSpreadSkew,
  kPodAffinity,
  kPodAntiAffinity,
  kExistingAntiAffinity,
};

/// Whether evicting pods could lift the reason. For kInsufficient it also depends on the amount.
bool eviction_may_lift(Reason reason);

/// The nodes that rejected a pod, counted.
struct Rejections {
  struct Count {
    Reason reason;
    Symbol resource;  ///< For kInsufficient.
    std::int32_t nodes;
  };

  std::int32_t nodes = 0;
  std::vector<Count> counts;
  std::int32_t resolvable = 0;    ///< Nodes where evicting pods could help.
  std::int32_t with_victims = 0;  ///< Those of them that hold a pod of lower priority.

  void add(Reason reason, std::int32_t rejected, Symbol resource = {});
};

enum class Outcome : std::uint8_t { kUnschedulable, kGated, kNotModelled };

struct Failure {
  Outcome outcome;
  std::string message;
  std::size_t cause_begin = 0;
  std::size_t cause_size = std::string::npos;
  bool might_preempt = false;

  /// The message without its boilerplate.
  std::string_view cause() const { return std::string_view(message).substr(cause_begin, cause_size); }
};

using FailurePtr = std::shared_ptr<const Failure>;

struct Decision {
  const Pod* pod = nullptr;
  Symbol node;         ///< Empty if it was not placed.
  FailurePtr failure;  ///< Null if it was.
  PodId id = kNoPod;   ///< With which the solver's state can remove it again.
};

/// Null, unless the pod is gated, needs something that berth does not model, or fails before any
/// node is filtered.
FailurePtr reason_not_to_try(const Pod& pod, const SchedulerConfig& config, std::int32_t nodes);

FailurePtr describe(const Rejections& rejections, const PodTemplate& pod, const Profile& profile);

/// One attempt's normalised and weighted scores.
struct ScoreTable {
  std::vector<Symbol> nodes;  ///< The feasible ones, in byte order.
  std::vector<std::pair<Plugin, std::vector<std::int64_t>>> plugins;
};

}  // namespace berth
