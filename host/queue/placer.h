#pragma once

#include <deque>

#include "host/queue/admitted.h"
#include "host/solver/session.h"

namespace berth::queue {

/// As Kueue changes a pod that it admits. In a live cluster the real pod lacks the flavor's tolerations, so that a
/// NoExecute taint would evict it, and none is tolerated.
Pod with_flavors(Pod pod, const Flavors& flavors, bool is_live);

/// Puts whole workloads on the nodes of their flavors, and takes them off.
class Placer {
 public:
  using Requests = absl::InlinedVector<Session::Request, 2>;

  struct Surroundings {
    const Solver& solver;
    ClusterState& state;
    std::span<const Pod* const> bystanders;
    bool is_live;
  };

  Placer(const Surroundings& around, const Admitted& admitted) : around_(around), admitted_(admitted) {}

  ClusterState& state() const { return around_.state; }

  /// Says that the workload may be placed later. One that comes unexpected has all the others encoded again.
  void expect(const QueuedWorkload& workload);
  /// Expects nothing any more. The pods that were expected must have lasted until now.
  void reset();

  /// True only if its first pods have no room in any of their flavors. A full cluster asks this of every kind of
  /// workload at every departure, so it is far quicker than the rest.
  bool lacks_room(const QueuedWorkload& workload);

  /// They hold until reset().
  Requests requests_for(const QueuedWorkload& workload, const Assignment& assignment);
  /// With all that has been requested so far.
  Session& session();
  static bool is_whole(std::span<const Decision> decisions) {
    return std::ranges::all_of(decisions, [](const Decision& each) { return !each.failure; });
  }
  // Neither places any.
  std::vector<Decision> try_out(const Requests& requests);
  bool fits(const Requests& requests);
  /// Places all, or else none. Either way, the decisions are those of the try.
  bool place(const Requests& requests, std::vector<Decision>& decisions);
  std::vector<Placement> placements_of(std::span<const Decision> decisions) const;

  void take_off(std::span<const Placement> placements);
  /// Its devices come back too, if it was taken off in the trial that is still open.
  void put_on(std::span<const Placement> placements);

 private:
  /// The pods at the start of a workload that have one template, and an example for each of their flavors.
  struct FirstPods {
    std::int64_t count = 0;
    absl::InlinedVector<std::int32_t, 4> examples;
  };

  std::int32_t example_for(const Pod& pod, const Flavors& flavors);
  PodId id_of(const Placement& placement) const;

  Surroundings around_;
  const Admitted& admitted_;
  std::vector<const Pod*> examples_;
  std::deque<Pod> flavored_;
  absl::flat_hash_map<std::pair<const void*, Flavors>, std::int32_t> example_ids_;
  absl::flat_hash_map<std::shared_ptr<const Demand>, FirstPods> expected_;
  absl::flat_hash_map<const Pod*, std::vector<ClaimChange>> released_;
  std::optional<Session> session_;
};

}  // namespace berth::queue
