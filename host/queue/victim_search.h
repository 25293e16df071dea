// Kueue's two ways to choose victims, each with real placement as its test.
#pragma once

#include "host/queue/removals.h"

namespace berth::queue {

/// One search. It leaves the ledger and the nodes as they were.
struct VictimSearch {
  const Contest& contest;
  QuotaLedger& ledger;
  const Usage& wanted;
  PlacementTrial* trial;
  std::vector<Candidates> candidates;

  // What a search that failed has learnt.
  bool has_had_quota = false;
  absl::flat_hash_set<const QueuedWorkload*> tried;

  void learn_from(const Removals& failed) {
    has_had_quota |= failed.has_had_quota();
    tried.insert(failed.removed().begin(), failed.removed().end());
  }
};

/// Each gives none if no victims that may go make room.
Victims choose_by_priority(VictimSearch& search);
Victims choose_by_share(VictimSearch& search);

/// Under the queue's policies. None of them could be put back. Without a trial, quota alone counts.
Victims find_victims(const QueuedWorkload& preemptor, const Usage& wanted, Admitted& admitted, PlacementTrial* trial);

}  // namespace berth::queue
