#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/node_hash_map.h>

#include "host/queue/queued_workload.h"

namespace berth::queue {

/// The workloads that wait in one queue, and how far they have been tried. Of those that are alike, only the first is
/// tried, so a long backlog costs no more than it has kinds of workload.
class Backlog {
 public:
  void add(QueuedWorkload& workload);
  void remove(const QueuedWorkload& workload);

  std::size_t size() const { return size_; }
  /// Both give null if there is none.
  QueuedWorkload* head() const { return firsts_.empty() ? nullptr : firsts_.begin()->second; }
  QueuedWorkload* next_to_try() const;
  /// In no order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [kind, alike] : kinds_) {
      for (const auto& [rank, workload] : alike.waiting) visit(*workload);
    }
  }

  /// Has them all tried again.
  void wake();
  /// Goes past a workload and its like, except for those with at most this limit.
  void pass(const QueuedWorkload& blocked, std::optional<std::int64_t> longest);
  /// Goes past them all.
  void stop() { is_stopped_ = true; }

 private:
  using ByRank = absl::btree_map<QueuedWorkload::Rank, QueuedWorkload*>;
  using Kind = std::pair<const Demand*, std::int32_t>;
  struct Alike {
    ByRank waiting;
    absl::btree_set<std::pair<std::int64_t, QueuedWorkload::Rank>> by_limit;  ///< Those that have one.
    std::int64_t longest_tried = 0;
  };

  static Kind kind_of(const QueuedWorkload& workload) { return {workload.demand.get(), workload.priority}; }
  void find_shorter(Alike& alike, const QueuedWorkload::Rank& after);

  absl::node_hash_map<Kind, Alike> kinds_;
  ByRank firsts_;   ///< Of each kind.
  ByRank shorter_;  ///< Those that may go although the first of their kind may not.
  std::optional<QueuedWorkload::Rank> passed_;
  std::size_t size_ = 0;
  bool is_stopped_ = false;
};

}  // namespace berth::queue
