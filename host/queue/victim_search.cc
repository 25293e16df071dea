#include "host/queue/victim_search.h"

namespace berth::queue {
namespace {

Victims choose(VictimSearch& search) {
  if (search.candidates.empty()) return {};
  return search.contest.admitted.tree.is_fair() ? choose_by_share(search) : choose_by_priority(search);
}

Victims list_all(std::vector<Candidates> queues) {
  Victims all;
  for (Candidates& each : queues) {
    while (each.front() != nullptr) all.push_back(&each.pop());
  }
  std::ranges::sort(all, {}, [](const QueuedWorkload* each) { return Admitted::victim_rank(*each); });
  return all;
}

/// The earliest of the candidates that make room on the nodes, whatever the quotas say.
Victims clear_nodes(const Victims& candidates, VictimSearch& search) {
  const Usage no_quota;
  Removals removals(search.ledger, no_quota, true, search.trial);
  for (QueuedWorkload* each : candidates) removals.remove(*each);
  if (!removals.fits()) return {};
  removals.put_back_spare();
  return removals.removed();
}

/// A queue gives way only while it borrows, and Kueue's order may spend that on victims that are scattered over the
/// nodes. So those that make room together go first.
Victims choose_by_nodes(VictimSearch& search) {
  constexpr int kMostTries = 16;
  const std::vector<Candidates> queues = search.candidates;
  Victims candidates = list_all(queues);
  if (search.tried.size() == candidates.size()) return {};
  for (int tries = 0; tries < kMostTries; ++tries) {
    const Victims together = clear_nodes(candidates, search);
    if (together.empty()) break;
    search.candidates = queues;
    search.tried.clear();
    for (Candidates& each : search.candidates) each.start_with(together, false);
    if (Victims victims = choose(search); !victims.empty()) return victims;

    absl::flat_hash_set<const QueuedWorkload*> untouchable;
    std::ranges::copy_if(together, std::inserter(untouchable, untouchable.end()),
                         [&](const QueuedWorkload* each) { return !search.tried.contains(each); });
    if (untouchable.empty()) untouchable.insert(together.back());
    std::erase_if(candidates, [&](const QueuedWorkload* each) { return untouchable.contains(each); });
    // One large borrower may always go, where several small ones may not.
    std::ranges::stable_sort(candidates, std::greater{}, [&](const QueuedWorkload* each) {
      double size = 0;
      for (const auto [quota, amount] : each->usage) {
        const QuotaTree& tree = search.contest.admitted.tree;
        size += static_cast<double>(amount) / static_cast<double>(tree[tree[quota].root].amount + 1);
      }
      return size;
    });
  }
  return {};
}

/// Shares change as victims go, and a search that began afresh might then choose more of them.
Victims await_leaving(const QueuedWorkload& preemptor, const Usage& wanted, Admitted& admitted, PlacementTrial* trial) {
  const QuotaTree& tree = admitted.tree;
  Removals removals(admitted.ledger, wanted, true, trial);
  for (const MemberId queue : tree.member(tree.member(preemptor.queue).root).queues) {
    for (const auto& [rank, each] : admitted.in_queue(queue)) {
      if (!each->is_leaving) break;
      if (!each->is_protected && may_evict(preemptor, *each, tree)) removals.remove(*each);
    }
  }
  if (removals.removed().empty() || !removals.fits()) return {};
  removals.put_back_spare();
  return removals.removed();
}

}  // namespace

Victims find_victims(const QueuedWorkload& preemptor, const Usage& wanted, Admitted& admitted, PlacementTrial* trial) {
  if (Victims leaving = await_leaving(preemptor, wanted, admitted, trial); !leaving.empty()) return leaving;
  Contest contest{admitted, preemptor};
  std::ranges::copy_if(wanted, std::back_inserter(contest.lacking),
                       [&](const QuotaAmount& each) { return each.amount > admitted.ledger.available(each.quota); });
  if (!contest.lacking.empty()) {
    VictimSearch for_quota{contest, admitted.ledger, wanted, trial, find_candidates(contest)};
    if (Victims victims = choose(for_quota); !victims.empty() || !for_quota.has_had_quota) return victims;
  }
  if (trial == nullptr) return {};

  // The nodes lack room, and which resource they lack is not a matter of quota.
  contest.lacking = wanted;
  VictimSearch for_nodes{contest, admitted.ledger, wanted, trial, find_candidates(contest)};
  const Victims victims = choose(for_nodes);
  return victims.empty() ? choose_by_nodes(for_nodes) : victims;
}

}  // namespace berth::queue
