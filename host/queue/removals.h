#pragma once

#include "host/queue/candidates.h"

namespace berth::queue {

/// The nodes, on which a preemptor is tried without some workloads.
class PlacementTrial {
 public:
  /// Puts a workload back, with 1, or takes it off, with -1.
  virtual void move(const QueuedWorkload& workload, int sign) = 0;
  virtual bool fits() = 0;

 protected:
  ~PlacementTrial() = default;
};

/// Takes workloads away until a preemptor has its quota and its nodes, and puts them all back in the end. Nodes are
/// looked at only once the quota is there.
class Removals {
 public:
  /// Without a trial, quota alone counts.
  Removals(QuotaLedger& ledger, const Usage& wanted, bool may_borrow, PlacementTrial* trial)
      : ledger_(ledger), wanted_(wanted), may_borrow_(may_borrow), trial_(trial) {}
  Removals(const Removals&) = delete;
  Removals& operator=(const Removals&) = delete;
  ~Removals();  // NOLINT(bugprone-exception-escape): a state that cannot be restored is of no use

  void remove(QueuedWorkload& workload);
  bool fits();
  /// Once it fits: puts back all that it can bear, the last to be removed first.
  void put_back_spare();

  const Victims& removed() const { return removed_; }
  bool has_had_quota() const { return has_had_quota_; }

 private:
  bool has_quota() const;
  void put_back_spare(std::span<QueuedWorkload*> some);

  QuotaLedger& ledger_;
  const Usage& wanted_;
  bool may_borrow_;
  PlacementTrial* trial_;
  Victims removed_;
  std::size_t off_nodes_ = 0;  ///< The first so many.
  bool has_had_quota_ = false;
};

}  // namespace berth::queue
