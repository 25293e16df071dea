#pragma once

#include "host/live/binder.h"
#include "host/live/decider.h"
#include "host/live/evictor.h"
#include "host/live/queue.h"

namespace berth::live {

/// Carries out one batch's preemptions: nominates the pods, and has their victims evicted.
class Preemptions {
 public:
  struct Surroundings {
    Cache& cache;
    const PendingPods& pending;
    Queue& queue;
    Binder& binder;
    Evictor& evictor;
    Reporter& reporter;
    Metrics& metrics;
  };

  explicit Preemptions(const Surroundings& around)
      : around_(around), shrinking_gangs_(around.evictor.gangs_losing_members()) {}

  bool empty() const { return victims_on_.empty(); }
  /// Its own, or those of an earlier pod on its node.
  bool waits_for_victims(const Choice& choice) const {
    return !choice.victims.empty() || victims_on_.contains(choice.node);
  }
  /// It takes from a gang that an earlier batch's victims have yet to leave.
  bool counts_on_leaving_members(const Choice& choice) const;
  /// For a pod, or a whole gang.
  void preempt(std::span<const Choice> choices);

 private:
  void add_victims(const Choice& choice, std::vector<Evictor::Victim>& victims);
  void take_nominations_below(Symbol node, std::int32_t priority);

  Surroundings around_;
  absl::flat_hash_set<GangKey> shrinking_gangs_;
  absl::flat_hash_map<Symbol, std::vector<CachedPod*>> victims_on_;
};

}  // namespace berth::live
