// The workloads that a preemptor's policies let it evict.
#pragma once

#include <absl/container/flat_hash_set.h>

#include "host/queue/admitted.h"

namespace berth::queue {

using Victims = std::vector<QueuedWorkload*>;

/// By priority and age alone.
bool may_evict(const QueuedWorkload& preemptor, const QueuedWorkload& other, const QuotaTree& tree);

/// What a preemptor is short of.
struct Contest {
  const Admitted& admitted;
  const QueuedWorkload& preemptor;
  Usage lacking;

  bool is_over(QuotaId quota) const;
  bool is_borrowed_by(MemberId member) const;
};

/// One queue's candidates, in the order of eviction. They are found as they are asked for, since few of many go.
class Candidates {
 public:
  Candidates(const Contest& contest, MemberId of);

  /// Null at the end.
  QueuedWorkload* front();
  QueuedWorkload& pop();
  /// Those of these that are in this queue come first. With `only`, no others follow.
  void start_with(const Victims& first, bool only);

  bool is_home() const { return queue == contest_->preemptor.queue; }
  /// Another queue gives way only while it borrows, as do its cohorts below the one that it shares with the preemptor.
  bool may_give_way() const;

  MemberId queue;
  /// The children of the lowest common cohort that lead to this queue, and to the preemptor's.
  MemberId their_branch;
  MemberId our_branch;

 private:
  const Contest* contest_;
  Victims first_;  ///< Backwards.
  absl::flat_hash_set<const QueuedWorkload*> moved_up_;
  Admitted::ByVictimRank::const_iterator next_;
  Admitted::ByVictimRank::const_iterator end_;
};

/// For each queue that has any.
std::vector<Candidates> find_candidates(const Contest& contest);

}  // namespace berth::queue
