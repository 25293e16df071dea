#pragma once

#include <absl/container/btree_map.h>

#include "host/queue/queued_workload.h"
#include "host/queue/quota_ledger.h"

namespace berth::queue {

/// The first untried workload of a queue, with the flavors that it would take.
struct Head {
  QueuedWorkload* workload;
  Assignment assignment;
};

/// The order of one round's heads: those that borrow least, then under fair sharing the lowest share, then priority and
/// age. Shares are compared between siblings, and each admission changes those of its cohorts.
class HeadOrder {
 public:
  HeadOrder(std::span<const Head> heads, const QuotaTree& tree, QuotaLedger& ledger);

  /// Null at the end.
  const Head* next();

 private:
  using Key = std::tuple<std::int32_t, Share, QueuedWorkload::Rank>;
  using Entries = absl::btree_map<Key, const Head*>;

  /// kNone stands for the whole cluster.
  MemberId parent_of(MemberId member) const { return tree_.is_fair() ? tree_.member(member).parent : kNone; }
  void enter(const Head& head, MemberId member);
  void enter_winner(MemberId cohort);

  const QuotaTree& tree_;
  QuotaLedger& ledger_;
  absl::flat_hash_map<MemberId, Entries> by_parent_;  ///< One head from each child.
  const Head* last_ = nullptr;
};

}  // namespace berth::queue
