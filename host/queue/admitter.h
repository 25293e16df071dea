#pragma once

#include <absl/container/btree_set.h>

#include "host/queue/backlog.h"
#include "host/queue/head_order.h"
#include "host/queue/promises.h"
#include "host/queue/removals.h"

namespace berth::queue {

/// Decides which waiting workloads start, in rounds over the heads of the queues. Each gets its quota and all of its
/// nodes together, or nothing. It is the same offline, in `berth run` and under the simulator's clock.
///
/// It points to its workloads, which must stay where they are while they wait or run.
class Admitter {
 public:
  /// In a live cluster victims take time to go, so they keep their room, and their preemptor holds it as well.
  Admitter(const QuotaTree& tree, const Placer::Surroundings& around, std::int64_t now);
  Admitter(const Admitter&) = delete;
  Admitter& operator=(const Admitter&) = delete;

  /// Its pods must be in the state.
  void add_running(QueuedWorkload& workload);
  void add_waiting(QueuedWorkload& workload);
  /// It must be waiting, and have no promise.
  void withdraw(const QueuedWorkload& workload);
  /// Takes its pods out of the state.
  void finish(QueuedWorkload& workload, std::int64_t now);
  /// Places pods that a running workload lacks, as far as they fit. `rest` gets the decisions, or none if it needs
  /// quota and there is too little.
  void complete(QueuedWorkload& running, QueuedWorkload& rest, bool needs_quota);

  /// Gives those that have started, in order. Their victims neither run nor wait any more. `first` are tried before the
  /// rounds.
  std::vector<QueuedWorkload*> admit(std::int64_t now, std::span<QueuedWorkload* const> first = {});

  /// Frees what has been encoded for workloads that are gone.
  void forget_finished();
  void forbid_preemption() { may_preempt_ = false; }
  /// Nothing is then placed or evicted, and quota alone decides among the workloads that would each find room.
  void assume_room() { assumes_room_ = true; }
  /// While it assumed room, so that its answer is void.
  bool has_wanted_victims() const { return has_wanted_victims_; }

  Admitted& admitted() { return admitted_; }
  Placer& placer() { return placer_; }
  Promises& promises() { return promises_; }
  const Backlog& backlog(MemberId queue) const { return backlogs_[queue]; }

 private:
  class Attempt;
  enum class Result : std::uint8_t { kStarted, kLacksQuota, kLacksNodes, kWouldEvictToBorrow };

  bool preempts(MemberId queue) const { return may_preempt_ && tree_.spec(queue).preempts(); }
  void set_clock(std::int64_t now);
  void wake(MemberId queue);
  void wake_after_departures();
  bool wake_reclaimers();
  std::vector<Head> take_heads();
  void hold_quota_for(const QueuedWorkload& head);
  void run_rounds();
  void run_rounds_by_cohort();
  void run_round(bool borrowers_evict);
  void take_turn(const Head& head, bool borrowers_evict);
  Result try_to_start(QueuedWorkload& workload, bool borrowers_evict);
  /// One that has only just been admitted has not begun to run, and is simply taken back.
  bool is_running(const QueuedWorkload* workload) const { return workload->turn <= last_turn_reported_; }
  bool fits_alone(const QueuedWorkload& workload, const Assignment& assignment);
  bool start_on_quota(QueuedWorkload& workload, const Assignment& assignment, const Victims& victims);
  bool start(QueuedWorkload& workload, const Assignment& assignment, const Victims& victims);
  void record_start(QueuedWorkload& workload, const Assignment& assignment, bool has_victims);
  void release(QueuedWorkload& workload);
  void block(QueuedWorkload& workload, Result result);
  void move(const QueuedWorkload& workload, int sign);

  const QuotaTree& tree_;
  Admitted admitted_;
  Placer placer_;
  Promises promises_{admitted_, placer_};
  bool is_live_;
  bool may_preempt_ = true;
  bool assumes_room_ = false;
  bool has_wanted_victims_ = false;
  absl::flat_hash_map<std::pair<const Demand*, decltype(Assignment::options)>, bool> fitting_alone_;

  std::vector<Backlog> backlogs_;
  absl::btree_set<MemberId> with_backlog_;
  absl::btree_set<MemberId> awake_;
  absl::btree_set<MemberId> lacking_nodes_;  ///< A departure from any cohort may help them.
  /// Their heads go last, so that no workload evicts others and is then evicted at once by the owner of its quota.
  absl::btree_set<MemberId> evicting_to_borrow_;
  absl::btree_map<MemberId, Usage> held_;  ///< See quota_to_hold().
  absl::flat_hash_set<MemberId> roots_with_departures_;
  absl::flat_hash_set<MemberId> roots_with_starts_;

  std::int64_t now_;
  std::int64_t last_turn_ = 0;
  std::int64_t last_turn_reported_ = 0;
  std::vector<std::pair<QueuedWorkload*, std::int64_t>> started_;  ///< Each with its turn.
  absl::flat_hash_set<QueuedWorkload*> protected_;                 ///< Until the clock moves.
};

}  // namespace berth::queue
