#include "host/queue/assignments.h"

#include "host/queue/victim_search.h"

namespace berth::queue {
namespace {

class Assigner {
 public:
  Assigner(const QueuedWorkload& workload, Admitted& admitted, bool may_preempt,
           absl::FunctionRef<bool(const Assignment&)> take)
      : workload_(workload),
        choices_(workload.demand->choices),
        admitted_(admitted),
        queue_(admitted.tree.spec(workload.queue)),
        may_preempt_(may_preempt && queue_.preempts()),
        take_(take),
        steps_left_(kStepsForEachChoice * (choices_.size() + 1)) {}

  /// Depth first, with each choice's options in the order of the queue's preference.
  bool extend(const Assignment& so_far) {
    if (steps_left_ == 0) return false;
    --steps_left_;
    if (so_far.options.size() == choices_.size()) return take_(so_far);
    std::vector<Judged> fallbacks;
    for (const FlavorOption& option : choices_[so_far.options.size()].options) {
      if (!may_preempt_ && !admitted_.ledger.fits(option.usage)) continue;
      std::optional<Judged> judged = judge(option, so_far);
      if (!judged) continue;
      if (!ends_search(*judged)) {
        fallbacks.push_back(std::move(*judged));
      } else if (extend(judged->longer)) {
        return true;
      }
    }
    std::ranges::stable_sort(fallbacks, {}, [this](const Judged& each) { return rank_of(each); });
    return std::ranges::any_of(fallbacks, [this](const Judged& each) { return extend(each.longer); });
  }

 private:
  /// The combinations of many pod sets and flavors are too many to try.
  static constexpr std::size_t kStepsForEachChoice = 64;

  using Rank = std::pair<std::int32_t, std::int32_t>;
  /// An assignment, and how its last option would be had.
  struct Judged {
    Assignment longer;
    std::int32_t borrowing_height = 0;
    enum class Way : std::uint8_t { kFits, kReclaims, kPreempts } way = Way::kFits;
  };

  bool ends_search(const Judged& judged) const {
    return (judged.way == Judged::Way::kFits || queue_.fungibility.stops_at_preemption) &&
           (judged.borrowing_height == 0 || queue_.fungibility.stops_at_borrowing);
  }

  Rank rank_of(const Judged& judged) const {
    const auto way = static_cast<std::int32_t>(judged.way);
    return queue_.fungibility.prefers_preemption ? Rank(judged.borrowing_height, way)
                                                 : Rank(way, judged.borrowing_height);
  }

  /// A workload that is larger than its queue's own quota evicts only where the policy lets borrowers do so.
  bool may_preempt_for(const QuotaAmount& wanted) const {
    const QuotaTree& tree = admitted_.tree;
    const QuotaTree::Quota& quota = tree[wanted.quota];
    if (wanted.amount <= admitted_.ledger.available(wanted.quota)) return true;
    if (wanted.amount > quota.most) return false;
    const MemberId lender = admitted_.ledger.lowest_lender(wanted);
    return wanted.amount <= quota.amount || (lender != kNone && tree.member(lender).parent != kNone) ||
           queue_.borrower_evicts_up_to || (tree.is_fair() && queue_.within_cohort != PreemptionPolicy::kNever);
  }

  std::optional<Judged> judge(const FlavorOption& option, const Assignment& so_far) {
    Judged judged{so_far};
    Assignment& longer = judged.longer;
    longer.add(option);
    Usage wanted;  // With what earlier pod sets take of the same flavor.
    for (const QuotaAmount& each : option.usage)
      wanted.push_back(*std::ranges::find(longer.usage, each.quota, &QuotaAmount::quota));
    QuotaLedger& ledger = admitted_.ledger;
    Victims victims;
    if (!ledger.fits(wanted)) {
      const auto is_allowed = [this](const QuotaAmount& each) { return may_preempt_for(each); };
      if (may_preempt_ && std::ranges::all_of(wanted, is_allowed))
        victims = find_victims(workload_, wanted, admitted_, nullptr);
      if (victims.empty()) return std::nullopt;
      const bool evicts_own = std::ranges::count(victims, workload_.queue, &QueuedWorkload::queue) > 0;
      judged.way = evicts_own ? Judged::Way::kPreempts : Judged::Way::kReclaims;
      longer.needs_victims = true;
    }
    for (const QueuedWorkload* each : victims) ledger.add(each->usage, -1);
    judged.borrowing_height = ledger.borrowing_height(wanted);
    for (const QueuedWorkload* each : victims) ledger.add(each->usage, 1);
    longer.borrowing_height = std::max(longer.borrowing_height, judged.borrowing_height);
    return judged;
  }

  const QueuedWorkload& workload_;
  std::span<const FlavorChoice> choices_;
  Admitted& admitted_;
  const ClusterQueue& queue_;
  bool may_preempt_;
  absl::FunctionRef<bool(const Assignment&)> take_;
  std::size_t steps_left_;
};

}  // namespace

bool offer_assignments(const QueuedWorkload& workload, Admitted& admitted, bool may_preempt,
                       absl::FunctionRef<bool(const Assignment&)> take) {
  return !workload.demand->refusal && Assigner(workload, admitted, may_preempt, take).extend({});
}

Usage quota_to_hold(const QueuedWorkload& head, const Admitted& admitted) {
  const QuotaTree& tree = admitted.tree;
  // With Any, it can take its quota back whenever it wants.
  if (head.demand->refusal || tree.member(head.queue).parent == kNone ||
      tree.spec(head.queue).within_cohort == PreemptionPolicy::kAny)
    return {};
  const auto is_within_quota = [&](const FlavorOption& option) {
    return std::ranges::all_of(option.usage,
                               [&](const QuotaAmount& each) { return each.amount <= tree[each.quota].amount; });
  };
  Usage held;
  for (const FlavorChoice& choice : head.demand->choices) {
    const auto option = std::ranges::find_if(choice.options, is_within_quota);
    if (option == choice.options.end()) return {};
    for (const QuotaAmount& each : option->usage) add_to(held, each);
  }
  if (admitted.ledger.fits(held)) return {};  // It waits for nodes.
  for (auto& [quota, amount] : held)
    amount = std::clamp<Amount>(tree[quota].amount - admitted.ledger.used(quota), 0, amount);
  return held;
}

}  // namespace berth::queue
