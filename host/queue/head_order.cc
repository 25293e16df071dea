#include "host/queue/head_order.h"

#include <set>

namespace berth::queue {

HeadOrder::HeadOrder(std::span<const Head> heads, const QuotaTree& tree, QuotaLedger& ledger)
    : tree_(tree), ledger_(ledger) {
  std::set<std::pair<std::int32_t, MemberId>> upwards;
  for (const Head& each : heads) {
    enter(each, each.workload->queue);
    for (MemberId id = parent_of(each.workload->queue); id != kNone; id = parent_of(id))
      upwards.emplace(tree.member(id).height, id);
  }
  for (const auto& [height, cohort] : upwards) enter_winner(cohort);
}

void HeadOrder::enter(const Head& head, MemberId member) {
  const Assignment& assignment = head.assignment;
  Key key{assignment.borrowing_height, {}, head.workload->rank()};
  if (parent_of(member) != kNone) {
    const AssumedUsage with_head(ledger_, assignment.usage);
    const auto is_borrowed = [&](const QuotaAmount& each) {
      return ledger_.borrows(tree_.find_quota(member, tree_[each.quota].flavor, tree_[each.quota].resource));
    };
    key = {std::ranges::any_of(assignment.usage, is_borrowed), ledger_.share(member), head.workload->rank()};
  }
  by_parent_[parent_of(member)].emplace(key, &head);
}

void HeadOrder::enter_winner(MemberId cohort) {
  if (const Entries& entries = by_parent_[cohort]; !entries.empty()) enter(*entries.begin()->second, cohort);
}

const Head* HeadOrder::next() {
  // The last one has won at every level.
  for (MemberId id = last_ != nullptr ? last_->workload->queue : kNone; id != kNone; id = parent_of(id)) {
    Entries& siblings = by_parent_[parent_of(id)];
    siblings.erase(std::ranges::find(siblings, last_, &Entries::value_type::second));
    if (id != last_->workload->queue) enter_winner(id);
  }
  const Entries& top = by_parent_[kNone];
  return last_ = top.empty() ? nullptr : top.begin()->second;
}

}  // namespace berth::queue
