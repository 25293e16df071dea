#pragma once

#include "host/solver/reserve.h"
#include "host/solver/room_index.h"
#include "host/solver/solver.h"

namespace berth {

/// One solve whose order is not known beforehand, as under fair sharing or with a clock. The kinds of pod are encoded
/// once, and their rows are kept. Meanwhile pods may leave the state and come back, but nothing else may change.
class Session final : GangTarget {
 public:
  /// A pod, which is judged as one of the examples is.
  struct Request {
    const Pod* pod;
    std::int32_t example;
  };
  using Requests = std::span<const Request>;

  Session(const Solver& solver, std::span<const Pod* const> examples, ClusterState& state,
          std::span<const Pod* const> bystanders);

  /// Whether the pod must be its own example, since more than its template is looked at.
  static bool tells_apart(const Pod& pod, const SchedulerConfig& config);

  /// Whether some example could evict a pod that is not protected.
  bool may_preempt() const { return highest_priority_ > lowest_victim_; }
  /// These are no victims of DefaultPreemption. Nor are the pods that the session places or puts back.
  void protect(std::span<const PodId> pods);

  /// False if the pods cannot all be placed. It is far quicker than trying.
  bool may_fit(Requests requests);
  bool may_fit(std::int32_t example, std::int64_t pods);
  /// Whether resources alone decide, so that may_fit() is exact.
  bool is_plain(Requests requests) const;
  /// As Solver::place(). With `stops`, the first failure outside a gang is the last decision.
  std::vector<Decision> place(Requests requests, bool stops);

  void begin_trial() override { reserve_.begin_trial(); }
  void roll_back() override { reserve_.roll_back(); }
  void keep() override { reserve_.keep(); }

 private:
  Decision attempt(std::int32_t position, const AttemptLimits& terms) override;
  std::vector<GangMember> members_of(const Gang& gang) const override { return reserve_.members_of(gang); }
  Quantity::Thousandths total_free(Symbol resource) const override { return reserve_.total_free(resource); }
  std::vector<GangDomain> domains(Symbol key, std::int32_t position) override {
    return reserve_.domains(key, under_way_[position].example);
  }
  std::int64_t most_that_fit(std::int32_t position, const AttemptLimits& limits) override {
    return reserve_.most_that_fit(under_way_[position].example, limits);
  }
  std::int32_t lowest_priority() const override { return lowest_victim_; }

  bool could_evict(std::int32_t example) const;
  std::vector<Decision> place_with_gangs(Requests requests);

  ClusterState& state_;
  std::vector<const Pod*> pods_;  ///< The examples, and then the bystanders.
  EncodedQueue queue_;
  Reserve reserve_;
  RoomIndex room_{reserve_.context()};
  std::int32_t highest_priority_ = INT32_MIN;
  std::int32_t lowest_victim_;
  Requests under_way_;
};

}  // namespace berth
