#include "host/solver/match/lone_search.h"

#include "host/solver/node_masks.h"

namespace berth {

bool LoneSearch::serves(const TopologyRules& rules) {
  return !rules.partition->group_masks.empty() && std::ranges::all_of(rules.terms, [](const TopologyTerm& each) {
    return each.role == TopologyTerm::Role::kSoftSpread &&
           (each.topology->by_node || each.topology->grain == Topology::Grain::kBroad);
  });
}

NodeId LoneSearch::best_node(ShapeId shape, const TopologyRules& rules) {
  const Tables& tables = context_.queue.tables();
  masks_.resize(static_cast<std::size_t>(tables.shapes[shape].mask_count()) * tables.word_count);
  Shortlist list;
  context_.host.shortlist(tables, {shape, masks_.data(), &list});
  if (list.size == 0) return kNoNode;

  const MatchedShape matched{tables, tables.shapes[shape], masks_.data()};
  keep_feasible(matched.shape);
  count(rules);
  form_tiers(*rules.partition);
  score_tiers(rules);
  const std::int64_t weight = context_.config.profile(matched.shape.scoring).weight(Plugin::kPodTopologySpread);

  const NodeTable& nodes = context_.state.nodes();
  const auto listed = std::span(list.keys).first(list.size);
  Key best = kInfeasible;
  for (const Tier& tier : tiers_) {
    const Key bonus = key_points(weight * tier.spread.score);
    if (listed.front() + bonus <= best) break;
    select(tier, *rules.partition);
    const auto found =
        std::ranges::find_if(listed, [&](Key key) { return contains(masks_.data(), nodes.node_of(key)); });
    if (found != listed.end()) {
      best = std::max(best, *found + bonus);
    } else if (list.cutoff + bonus > best) {
      Shortlist within{list.extremes};
      context_.host.refill(matched, within);
      best = std::max(best, within.keys.front() + bonus);
    }
  }
  return nodes.node_of(best);
}

void LoneSearch::keep_feasible(const Shape& shape) {
  const Tables& tables = context_.queue.tables();
  feasible_.assign(masks_.begin(), masks_.begin() + tables.word_count);
  for (const Ask& ask : slice(tables.asks, shape.fit)) {
    scratch_ = feasible_;
    context_.host.keep_short(tables, tables.column(ask.free), ask.amount, scratch_.data());
    subtract(feasible_, scratch_);
  }
}

/// Nodes that have a count of their own leave the feasible ones, and become holders.
void LoneSearch::count(const TopologyRules& rules) {
  const Tables& tables = context_.queue.tables();
  own_counts_.resize(tables.padded_nodes());
  scratch_.resize(tables.word_count);
  counts_.resize(rules.terms.size());
  holders_.clear();
  for (std::size_t index = 0; index < rules.terms.size(); ++index) {
    const TopologyTerm& term = rules.terms[index];
    const Topology& topology = *term.topology;
    context_.host.evaluate(tables, term.included, scratch_.data());
    if (!topology.by_node) counts_[index].assign(topology.domain_count(), 0);
    for (const auto [counter, weight] : term.sources) {
      for (const Arrival arrival : context_.state.counters().log(counter)) {
        const std::int64_t change = count_change(arrival, scratch_.data(), weight);
        if (!topology.by_node) {
          counts_[index][topology.domain_of[arrival.node]] += change;
          continue;
        }
        own_counts_[arrival.node] += static_cast<std::int32_t>(change);
        holders_.emplace_back(arrival.node, 0);
      }
    }
  }
  for (auto& [node, pods] : holders_) pods = std::exchange(own_counts_[node], 0);
  std::erase_if(holders_,
                [&](const auto& each) { return each.second == 0 || !contains(feasible_.data(), each.first); });
  for (const auto& [node, pods] : holders_) set_bit(feasible_, node, false);
}

void LoneSearch::form_tiers(const Partition& partition) {
  tiers_.clear();
  for (const auto& [node, pods] : holders_) {
    const std::int32_t group = partition.group_of[node];
    const auto is_own = [group, count = pods](const Tier& each) {
      return each.group == group && each.own_count == count;
    };
    const auto tier = std::ranges::find_if(tiers_, is_own);
    ++(tier != tiers_.end() ? *tier : tiers_.emplace_back(Tier{group, pods, 0, node})).nodes;
  }
  for (std::int32_t group = 0; group < next_id(partition.group_masks); ++group) {
    Tier tier{group, 0};
    select(tier, partition);
    tier.nodes = context_.host.count_nodes(context_.queue.tables(), masks_.data());
    if (tier.nodes == 0) continue;
    const auto word = std::ranges::find_if(masks_, std::identity{});
    tier.example = static_cast<NodeId>((word - masks_.begin()) * kWordBits + std::countr_zero(*word));
    tiers_.push_back(tier);
  }
}

std::int64_t LoneSearch::scored_domains(const Topology& topology) const {
  absl::InlinedVector<DomainId, 16> seen;
  std::int64_t domains = 0;
  for (const Tier& tier : tiers_) {
    const DomainId domain = topology.domain(tier.example);
    if (!tier.spread.is_scored || std::ranges::count(seen, domain) > 0) continue;
    seen.push_back(domain);
    domains += topology.by_node ? tier.nodes : 1;
  }
  return domains;
}

/// Also puts the best first.
void LoneSearch::score_tiers(const TopologyRules& rules) {
  const auto reading_of = [&](const Tier& tier, std::int32_t term) -> Reading {
    const Topology& topology = *rules.terms[term].topology;
    if (!topology.is_labelled(tier.example)) return kUnlabelled;
    return topology.by_node ? tier.own_count : counts_[term][topology.domain(tier.example)];
  };
  score_spread(rules, {0, next_id(rules.terms)}, std::span(tiers_), reading_of,
               [&](std::int32_t term) { return spread_weight(scored_domains(*rules.terms[term].topology)); });
  std::ranges::sort(tiers_, std::greater{}, [](const Tier& tier) { return tier.spread.score; });
}

/// Makes the tier's nodes the eligible ones.
void LoneSearch::select(const Tier& tier, const Partition& partition) {
  const std::span<Word> eligible(masks_.data(), feasible_.size());
  if (tier.own_count == 0) {
    std::ranges::transform(feasible_, partition.group_masks[tier.group], eligible.begin(), std::bit_and{});
    return;
  }
  std::ranges::fill(eligible, 0);
  for (const auto& [node, pods] : holders_) {
    if (pods == tier.own_count && partition.group_of[node] == tier.group) set_bit(eligible, node, true);
  }
}

}  // namespace berth
