#pragma once

#include "host/queue/quota_tree.h"

namespace berth::queue {

/// A member's dominant share of what its cohort can lend, by its weight.
struct Share {
  bool has_no_weight = false;  ///< Such a borrower ranks above any other.
  double value = 0;

  auto operator<=>(const Share&) const = default;
};

/// How much of each quota is used, and what follows from that.
class QuotaLedger {
 public:
  explicit QuotaLedger(const QuotaTree& tree) : tree_(&tree), used_(tree.quotas().size()) {}

  /// With a sign of -1, it is given back.
  void add(const Usage& usage, int sign);

  /// A cohort's is what its children use beyond what they keep.
  Amount used(QuotaId quota) const { return used_[quota]; }
  Amount available(QuotaId quota) const { return std::max<Amount>(balance(quota), 0); }
  bool fits(const Usage& usage) const;
  bool borrows(QuotaId quota, Amount more = 0) const { return used_[quota] + more > (*tree_)[quota].amount; }
  /// The part that the unused rest of what it keeps does not cover.
  QuotaAmount asked_of_parent(QuotaAmount wanted) const {
    return {(*tree_)[wanted.quota].parent, std::max<Amount>(wanted.amount - unused_of_kept(wanted.quota), 0)};
  }
  /// The lowest member, from the queue up, whose own quota covers so much more. kNone if not even the root's does.
  MemberId lowest_lender(QuotaAmount wanted) const;
  /// The height of the highest of those. It is 0 if nothing would be borrowed.
  std::int32_t borrowing_height(const Usage& usage) const;
  Share share(MemberId member) const;

 private:
  Amount unused_of_kept(QuotaId quota) const { return std::max<Amount>((*tree_)[quota].kept - used_[quota], 0); }
  Amount balance(QuotaId quota) const;

  const QuotaTree* tree_;
  std::vector<Amount> used_;
};

/// Counts a usage, or leaves it out, for as long as it lives.
class AssumedUsage {
 public:
  AssumedUsage(QuotaLedger& ledger, const Usage& usage, int sign = 1) : ledger_(ledger), usage_(usage), sign_(sign) {
    ledger.add(usage, sign);
  }
  AssumedUsage(const AssumedUsage&) = delete;
  AssumedUsage& operator=(const AssumedUsage&) = delete;
  ~AssumedUsage() { ledger_.add(usage_, -sign_); }

 private:
  QuotaLedger& ledger_;
  const Usage& usage_;
  int sign_;
};

}  // namespace berth::queue
