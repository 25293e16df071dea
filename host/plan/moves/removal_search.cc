#include "host/plan/moves/removal_search.h"

#include "host/base/stable_hash.h"

namespace berth::plan {
namespace {

/// Calls `visit` for each choice of so many items, the earliest first, until it returns true. Gives whether it did.
template <class Visit>
bool any_combination(std::span<const std::size_t> items, std::size_t count, std::vector<std::size_t>& chosen,
                     const Visit& visit) {
  if (count == 0) return visit();
  for (std::size_t first = 0; first + count <= items.size(); ++first) {
    chosen.push_back(items[first]);
    const bool is_done = any_combination(items.subspan(first + 1), count - 1, chosen, visit);
    chosen.pop_back();
    if (is_done) return true;
  }
  return false;
}

class RemovalSearch {
 public:
  RemovalSearch(RepairedRemoval& best, const RemovalCandidates& candidates, TrialCluster& base, Allowance& allowance)
      : best_(best), candidates_(candidates), base_(base), allowance_(allowance) {}

  /// Halves the margin for as long as that takes fewer trials than adding one node at a time.
  void trim_margin() {
    std::vector<std::size_t>& margin = best_.margin;
    for (std::size_t step = margin.size() / 2; step > 1 && can_go_on(); step = std::min(step / 2, margin.size())) {
      Removal removal = best_.removal;
      removal.insert(removal.end(), margin.end() - static_cast<std::ptrdiff_t>(step), margin.end());
      candidates_.sort_for_draining(removal);
      if (attempt(removal).plan) margin.resize(margin.size() - step);
    }
  }

  /// Adds one node to the removal; or else two for one that it gives up, three for two, and so on.
  bool gain_a_node(std::uint64_t orders) {
    const std::vector<std::size_t> kept = candidates_.others(best_.removal);
    Removal by_worth = best_.removal;
    std::ranges::sort(by_worth);
    std::vector<std::size_t> added;
    std::vector<std::size_t> given_up;
    const auto try_exchange = [&] {
      Removal removal = added;
      std::ranges::set_difference(by_worth, given_up, std::back_inserter(removal));
      const std::optional<Setback> setback = try_orders(std::move(removal), orders);
      if (setback && given_up.empty() && !setback->reason.empty()) best_.setbacks[added.front()] = *setback;
      return !setback || !can_go_on();
    };
    for (std::size_t count = 0; count < kept.size() && can_go_on(); ++count) {
      if (any_combination(kept, count + 1, added,
                          [&] { return any_combination(by_worth, count, given_up, try_exchange); }))
        break;
    }
    return best_.removal.size() > by_worth.size();
  }

 private:
  bool can_go_on() const {
    return allowance_.has(static_cast<double>(best_.plan.count_placed() + best_.removal.size()));
  }

  /// A removal that works becomes the best, and its outcome keeps an empty plan.
  RemovalOutcome attempt(const Removal& removal) {
    RemovalOutcome outcome = try_removal(removal, candidates_, base_);
    allowance_.spend(outcome.pods_tried + static_cast<double>(removal.size()));
    if (outcome.plan) {
      best_.removal = removal;
      best_.plan = std::exchange(*outcome.plan, {});
    }
    return outcome;
  }

  /// Each order is the last with the node that failed put first, or else a shuffle. Nothing if one of them works.
  /// A setback has no reason if totals alone rule the removal out.
  std::optional<Setback> try_orders(Removal removal, std::uint64_t orders) {
    constexpr double kCostOfTotals = 0.01;  // For each node, in pods.
    allowance_.spend(kCostOfTotals * static_cast<double>(removal.size()));
    if (!candidates_.lacking(candidates_.spare_without(removal)).empty()) return Setback{};
    candidates_.sort_for_draining(removal);
    RemovalOutcome outcome = attempt(removal);
    const Setback first = outcome.setback;
    // Pods that find no room when they go first would find none later.
    for (std::uint64_t order = 1; order < orders && !outcome.plan && outcome.drained > 0 && can_go_on(); ++order) {
      if (order % 2 == 1 && outcome.drained < removal.size()) {
        const auto failed = removal.begin() + static_cast<std::ptrdiff_t>(outcome.drained);
        std::rotate(removal.begin(), failed, failed + 1);
      } else {
        std::ranges::sort(removal, {}, [order](std::size_t place) { return mix_bits(mix_bits(order) + place); });
      }
      outcome = attempt(removal);
    }
    return outcome.plan ? std::nullopt : std::optional(first);
  }

  RepairedRemoval& best_;
  const RemovalCandidates& candidates_;
  TrialCluster& base_;
  Allowance& allowance_;
};

}  // namespace

void enlarge_removal(RepairedRemoval& best, const RemovalCandidates& candidates, TrialCluster& base,
                     Allowance allowance) {
  RemovalSearch search(best, candidates, base, allowance);
  search.trim_margin();
  constexpr std::uint64_t kFewOrders = 2;
  constexpr std::uint64_t kManyOrders = 32;
  while (search.gain_a_node(kFewOrders) || search.gain_a_node(kManyOrders)) {
  }
}

}  // namespace berth::plan
