// Gangs: pods that are placed all together, or not at all.
#pragma once

#include "host/model/cluster.h"
#include "host/model/scheduler_config.h"
#include "host/rules/extensions.h"
#include "host/rules/victims.h"

namespace berth {

/// A queue in which each gang's members have moved up to its first one.
struct GangOrder {
  struct Turn {
    Range members;
    const Gang* gang;  ///< Null if the PodGroup is missing.
  };

  GangOrder(std::span<const Pod* const> queue, const Gangs& gangs);

  /// The positions of the pod's gang, or else of the pod alone.
  Range turn_of(std::int32_t position) const;

  std::vector<const Pod*> pods;
  std::vector<Turn> turns;
};

/// The nodes that share a value of a label.
struct GangDomain {
  static constexpr std::int32_t kNone = -1;

  Symbol key;
  Symbol value;
  std::int64_t room = 0;        ///< In thousandths of the gang's first member.
  std::int32_t number = kNone;  ///< The target's own.
};

/// Limits on one attempt.
struct AttemptLimits {
  const GangDomain* domain = nullptr;
  bool may_preempt = true;
};

/// The cluster on which a gang is tried.
class GangTarget {
 public:
  /// Decides for the pod at a position in the order and, if it fits, places it.
  virtual Decision attempt(std::int32_t position, const AttemptLimits& terms) = 0;
  virtual void begin_trial() = 0;
  virtual void roll_back() = 0;
  virtual void keep() = 0;

  virtual std::vector<GangMember> members_of(const Gang& gang) const = 0;
  /// Over all nodes.
  virtual Quantity::Thousandths total_free(Symbol resource) const = 0;
  /// By value, each with the sum of room_for() for the pod at a position.
  virtual std::vector<GangDomain> domains(Symbol key, std::int32_t position) = 0;
  /// No more pods like that one could be placed within the limits.
  virtual std::int64_t most_that_fit(std::int32_t position, const AttemptLimits& limits) = 0;
  /// No running pod has a lower one.
  virtual std::int32_t lowest_priority() const = 0;

 protected:
  ~GangTarget() = default;
};

/// Gives a decision for each member.
std::vector<Decision> place_gang(const GangOrder& order, GangOrder::Turn turn, const SchedulerConfig& config,
                                 GangTarget& target);

}  // namespace berth
