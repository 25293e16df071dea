// Preemption under fair sharing.
#include "host/queue/victim_search.h"

namespace berth::queue {
namespace {

class ShareChooser {
 public:
  explicit ShareChooser(VictimSearch& search)
      : search_(search),
        ledger_(search.ledger),
        tree_(search.contest.admitted.tree),
        strategies_(tree_.objects().settings.fair_strategies),
        queues_(search.candidates),
        removals_(search.ledger, search.wanted, true, search.trial),
        is_within_quota_(is_within_quota()) {}

  Victims choose() {
    if (remove_by_first_strategy() || (strategies_.size() > 1 && remove_by_second_strategy())) {
      removals_.put_back_spare();
      if (is_still_fair()) return removals_.removed();
    }
    search_.learn_from(removals_);
    return {};
  }

 private:
  bool is_within_quota() const {
    return std::ranges::none_of(search_.wanted,
                                [this](const QuotaAmount& each) { return ledger_.borrows(each.quota, each.amount); });
  }

  /// From the root down, always to the child with the highest share. Null if no queue has more to give.
  Candidates* next_queue() {
    const AssumedUsage preemptor(ledger_, search_.wanted);
    std::vector<Candidates*> open;
    for (Candidates& each : queues_) {
      if (each.front() != nullptr && each.may_give_way()) open.push_back(&each);
    }
    for (MemberId cohort = tree_.member(search_.contest.preemptor.queue).root; open.size() > 1;) {
      const auto branch_of = [&](const Candidates* each) {
        MemberId member = each->queue;
        while (tree_.member(member).parent != cohort) member = tree_.member(member).parent;
        return member;
      };
      // Of equal shares a cohort's goes first, then another queue's, and then the likelier victim's.
      const auto rank_of = [&](Candidates* each) {
        const MemberId branch = branch_of(each);
        const Share share = ledger_.share(branch);
        return std::tuple(!share.has_no_weight, -share.value, branch == each->queue, !each->front()->is_leaving,
                          each->is_home(), Admitted::victim_rank(*each->front()));
      };
      const MemberId highest = branch_of(std::ranges::min(open, {}, rank_of));
      std::erase_if(open, [&](const Candidates* each) { return branch_of(each) != highest; });
      cohort = highest;
    }
    return open.empty() ? nullptr : open.front();
  }

  /// The victim must still be counted.
  bool allows(FairStrategy strategy, const Candidates& queue, const QueuedWorkload& victim) const {
    if (queue.is_home() || is_within_quota_) return true;
    const AssumedUsage preemptor(ledger_, search_.wanted);
    const Share ours = ledger_.share(queue.our_branch);
    if (strategy == FairStrategy::kLessThanInitialShare) return ours < ledger_.share(queue.their_branch);
    const AssumedUsage without_victim(ledger_, victim.usage, -1);
    return ours <= ledger_.share(queue.their_branch);
  }

  /// Its share is below the preemptor's even before it loses anything.
  bool is_beyond_reach(const Candidates& queue) const {
    if (queue.is_home() || is_within_quota_) return false;
    const AssumedUsage preemptor(ledger_, search_.wanted);
    return ledger_.share(queue.their_branch) < ledger_.share(queue.our_branch);
  }

  bool remove_by_first_strategy() {
    while (Candidates* queue = next_queue()) {
      if (is_beyond_reach(*queue)) {
        passed_over_.push_back(&queue->pop());  // The second strategy looks at no other.
        queue->start_with({}, true);
      }
      while (queue->front() != nullptr && !allows(strategies_.front(), *queue, *queue->front()))
        passed_over_.push_back(&queue->pop());
      if (queue->front() == nullptr) continue;
      removals_.remove(queue->pop());
      if (removals_.fits()) return true;
    }
    return false;
  }

  /// It takes at most one workload from each queue.
  bool remove_by_second_strategy() {
    for (Candidates& each : queues_) each.start_with(passed_over_, true);
    while (Candidates* queue = next_queue()) {
      QueuedWorkload& victim = queue->pop();
      queue->start_with({}, true);
      if (!allows(strategies_[1], *queue, victim)) continue;
      removals_.remove(victim);
      if (removals_.fits()) return true;
    }
    return false;
  }

  /// Putting the preemptor's own workloads back raises its share, and two queues could then evict each other for ever.
  bool is_still_fair() const {
    return is_within_quota() || std::ranges::all_of(removals_.removed(), [this](const QueuedWorkload* victim) {
             const Candidates& queue = *std::ranges::find(queues_, victim->queue, &Candidates::queue);
             const AssumedUsage with_victim(ledger_, victim->usage);
             return std::ranges::any_of(strategies_, [&](FairStrategy each) { return allows(each, queue, *victim); });
           });
  }

  VictimSearch& search_;
  QuotaLedger& ledger_;
  const QuotaTree& tree_;
  std::span<const FairStrategy> strategies_;
  std::vector<Candidates> queues_;
  Removals removals_;
  bool is_within_quota_;
  Victims passed_over_;
};

}  // namespace

Victims choose_by_share(VictimSearch& search) { return ShareChooser(search).choose(); }

}  // namespace berth::queue
