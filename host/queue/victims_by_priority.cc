// Classic preemption.
#include "host/queue/victim_search.h"

namespace berth::queue {
namespace {

class PriorityChooser {
 public:
  explicit PriorityChooser(VictimSearch& search)
      : search_(search),
        tree_(search.contest.admitted.tree),
        preemptor_(search.contest.preemptor),
        threshold_(tree_.spec(preemptor_.queue).borrower_evicts_up_to) {
    for (const Candidates& each : search.candidates)
      grounds_.push_back(each.is_home()                   ? Ground::kSameQueue
                         : covers_wanted(each.our_branch) ? Ground::kOwnQuota
                                                          : Ground::kPriority);
  }

  /// Without borrowing there are more candidates, but less quota.
  Victims choose() {
    const auto is_under_quota = [this](const QuotaAmount& each) {
      return search_.ledger.used(each.quota) < tree_[each.quota].amount;
    };
    const bool has_others = std::ranges::count(grounds_, Ground::kSameQueue) < std::ssize(grounds_);
    if (!has_others || (!threshold_ && !std::ranges::all_of(search_.contest.lacking, is_under_quota)))
      return choose(true);
    const bool borrows_first = threshold_ || std::ranges::count(grounds_, Ground::kOwnQuota) > 0;
    Victims victims = choose(borrows_first);
    return victims.empty() ? choose(!borrows_first) : victims;
  }

 private:
  /// On which a queue's workloads may be evicted, in the order in which they are.
  enum class Ground : std::uint8_t { kOwnQuota, kPriority, kSameQueue };

  /// Whether the quota of this member above the preemptor's queue, or of one between them, covers all that is wanted.
  bool covers_wanted(MemberId highest) const {
    Usage rest = search_.wanted;
    for (MemberId member = preemptor_.queue;; member = tree_.member(member).parent) {
      const auto borrows = [this](const QuotaAmount& each) { return search_.ledger.borrows(each.quota, each.amount); };
      if (std::ranges::none_of(rest, borrows)) return true;
      if (member == highest) return false;
      for (QuotaAmount& each : rest) each = search_.ledger.asked_of_parent(each);
    }
  }

  bool yields_to_a_borrower(const QueuedWorkload& other) const {
    return threshold_ && other.priority < preemptor_.priority && other.priority <= *threshold_;
  }

  QueuedWorkload* next_victim(std::vector<Candidates>& queues, bool may_borrow) const {
    Candidates* best = nullptr;
    std::tuple<bool, Ground, Admitted::VictimRank> best_rank;
    for (Candidates& each : queues) {
      const Ground ground = grounds_[&each - queues.data()];
      if (!each.may_give_way()) continue;
      while (may_borrow && ground == Ground::kPriority && each.front() != nullptr &&
             !yields_to_a_borrower(*each.front()))
        each.pop();
      if (each.front() == nullptr) continue;
      const std::tuple rank(!each.front()->is_leaving, ground, Admitted::victim_rank(*each.front()));
      if (best == nullptr || rank < best_rank) std::tie(best, best_rank) = std::pair(&each, rank);
    }
    return best != nullptr ? &best->pop() : nullptr;
  }

  Victims choose(bool may_borrow) {
    std::vector<Candidates> queues = search_.candidates;
    Removals removals(search_.ledger, search_.wanted, may_borrow, search_.trial);
    while (QueuedWorkload* victim = next_victim(queues, may_borrow)) {
      removals.remove(*victim);
      if (!removals.fits()) continue;
      removals.put_back_spare();
      return removals.removed();
    }
    search_.learn_from(removals);
    return {};
  }

  VictimSearch& search_;
  const QuotaTree& tree_;
  const QueuedWorkload& preemptor_;
  std::optional<std::int32_t> threshold_;
  std::vector<Ground> grounds_;
};

}  // namespace

Victims choose_by_priority(VictimSearch& search) { return PriorityChooser(search).choose(); }

}  // namespace berth::queue
