// Backfill: a blocked head is promised a start, and later workloads get only what cannot delay it.
#pragma once

#include <list>

#include "host/queue/placer.h"

namespace berth::queue {

class Promises {
 public:
  struct Promise {
    QueuedWorkload* head;
    std::int64_t start;                          ///< kNever if it waits for a workload that has no limit.
    std::pair<std::int64_t, std::int64_t> made;  ///< The time, and the last turn.
    Assignment assignment;
    std::vector<Placement> placements;
    /// As it will be at the start, without what is promised.
    QuotaLedger ledger;
    /// By node, what the head takes there, less what will have ended by then.
    absl::flat_hash_map<NodeId, Charge> shortfalls;
    bool waits_for_quota = false;
    bool may_be_sooner = false;

    bool comes_after(const QueuedWorkload& running) const;
    std::int64_t end() const { return time_after(start, head->limit); }
    bool is_running_at(std::int64_t time) const { return start <= time && (time < end() || end() == kNever); }
  };

  Promises(Admitted& admitted, Placer& placer) : admitted_(admitted), placer_(placer) {}

  const std::list<Promise>& all() const { return promises_; }
  /// A queue has at most one.
  const Promise* in_queue(MemberId queue) const;

  /// Promises the blocked workload the earliest start that the limits and the other promises allow, unless one ahead of
  /// it has its queue's promise. A promise is put off only once its time has passed.
  void offer(QueuedWorkload& blocked, std::int64_t now, std::int64_t last_turn);

  /// Takes over a promise that another Admitter has made, if it can still be kept.
  void adopt(Promise promise);

  /// A running workload has come onto its nodes, with 1, or has left them, with -1.
  void note_move(const QueuedWorkload& running, int sign);
  /// Before its limit, so that some promise may be kept sooner.
  void note_early_end(const QueuedWorkload& ended);
  /// Voids its own promise, and those that it is entitled to delay. True if there were any. Those that follow it
  /// move with its end.
  bool note_start(const QueuedWorkload& starting, std::int64_t now, std::int64_t turn);

  /// Were it to start now: the longest limit with which fewer promises would bind it. Nothing if none does.
  std::optional<std::int64_t> longest_to_fit_before(const QueuedWorkload& workload, std::int64_t now) const;
  /// As Placer::place(), but only where every promise can still be kept. Without `decisions`, as Placer::fits().
  bool place_around(const QueuedWorkload& workload, const Usage& usage, const Placer::Requests& requests,
                    std::int64_t now, std::vector<Decision>* decisions);

 private:
  using Some = absl::InlinedVector<Promise*, 4>;

  bool may_delay(const QueuedWorkload& workload, const Promise& promise) const;
  bool follows(const Promise& promise, const QueuedWorkload& workload) const;
  bool stands(const Promise& promise, std::int64_t now) const;
  bool has_room(const Promise& promise) const;
  bool binds(const Promise& promise, const QueuedWorkload& workload, std::int64_t now) const;
  /// The promises other than its own and the workload's whose heads will be running at its start.
  Some beside(const Promise& promise, const QueuedWorkload& workload);
  std::optional<Promise> plan(QueuedWorkload& head, std::int64_t now, std::int64_t last_turn, std::int64_t latest);
  /// Works out its ledger and its shortfalls.
  void recount(Promise& promise) const;
  bool leaves_quota(Promise& promise, const QueuedWorkload& workload, const Usage& usage);
  std::vector<std::pair<NodeId, Charge>> room_to_keep(const Some& binding, const QueuedWorkload& workload);
  bool leaves_nodes(const Promise& promise, const QueuedWorkload& workload);

  Admitted& admitted_;
  Placer& placer_;
  std::list<Promise> promises_;  ///< The oldest first.
};

}  // namespace berth::queue
