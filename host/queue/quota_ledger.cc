#include "host/queue/quota_ledger.h"

namespace berth::queue {

void QuotaLedger::add(const Usage& usage, int sign) {
  for (const QuotaAmount& each : usage) {
    Amount change = sign * each.amount;
    for (QuotaId id = each.quota; id != kNone && change != 0; id = (*tree_)[id].parent) {
      const Amount kept = (*tree_)[id].kept;
      const Amount before = std::exchange(used_[id], used_[id] + change);
      change = std::max(used_[id], kept) - std::max(before, kept);
    }
  }
}

Amount QuotaLedger::balance(QuotaId quota) const {
  const QuotaTree::Quota& own = (*tree_)[quota];
  if (own.parent == kNone) return own.amount - used_[quota];
  Amount from_parent = balance(own.parent);
  if (own.borrowing_limit)
    from_parent = std::min(from_parent, own.amount + *own.borrowing_limit - std::max(used_[quota], own.kept));
  return unused_of_kept(quota) + from_parent;
}

bool QuotaLedger::fits(const Usage& usage) const {
  return std::ranges::all_of(usage, [this](const QuotaAmount& each) { return each.amount <= available(each.quota); });
}

MemberId QuotaLedger::lowest_lender(QuotaAmount wanted) const {
  for (; wanted.quota != kNone; wanted = asked_of_parent(wanted)) {
    if (!borrows(wanted.quota, wanted.amount)) return (*tree_)[wanted.quota].member;
  }
  return kNone;
}

std::int32_t QuotaLedger::borrowing_height(const Usage& usage) const {
  std::int32_t height = 0;
  for (const QuotaAmount& each : usage) {
    const MemberId lender = lowest_lender(each);
    height =
        std::max(height, tree_->member(lender != kNone ? lender : (*tree_)[(*tree_)[each.quota].root].member).height);
  }
  return height;
}

Share QuotaLedger::share(MemberId member) const {
  const QuotaTree::Member& own = tree_->member(member);
  if (own.parent == kNone) return {};
  double greatest = 0;
  for (const auto& [resource, lendable] : tree_->member(own.parent).lendable) {
    Amount borrowed = 0;
    for (QuotaId id = own.quotas.begin; id < own.quotas.end; ++id) {
      if ((*tree_)[id].resource == resource && borrows(id)) borrowed += used_[id] - (*tree_)[id].amount;
    }
    if (borrowed > 0 && lendable > 0)
      greatest = std::max(greatest, static_cast<double>(borrowed) * 1000 / static_cast<double>(lendable));
  }
  const double weight = own.spec != nullptr ? own.spec->weight : 1;
  return weight > 0 ? Share{false, greatest / weight} : Share{greatest > 0, greatest};
}

}  // namespace berth::queue
