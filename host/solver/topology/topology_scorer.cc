#include "host/solver/topology/topology_scorer.h"

#include <bit>

namespace berth {
namespace {

Reading reading_of(const Ranking::SpreadGroup& spread_group, const TopologyCounts& counts, std::int32_t term) {
  const Reading entry = spread_group.signature[term];
  const bool names_domain =
      entry != kUnlabelled && counts.rules().terms[term].topology->grain == Topology::Grain::kBroad;
  return names_domain ? counts.count(term, static_cast<DomainId>(entry)) : entry;
}

Range terms_with(const TopologyRules& rules, TopologyTerm::Role role) {
  Range range;
  while (range.begin < next_id(rules.terms) && rules.terms[range.begin].role < role) ++range.begin;
  range.end = range.begin;
  while (range.end < next_id(rules.terms) && rules.terms[range.end].role == role) ++range.end;
  return range;
}

}  // namespace

bool TopologyScorer::filter(const Ranking& ranking, const TopologyCounts& counts) {
  const std::int32_t filters = terms_with(counts.rules(), TopologyTerm::Role::kSoftSpread).begin;
  candidates_.clear();
  for (const std::int32_t id : ranking.spread_groups()) {
    const Ranking::SpreadGroup& spread_group = ranking.spread_group(id);
    std::int32_t passed = 0;
    while (passed < filters && !counts.rejection(passed, reading_of(spread_group, counts, passed))) ++passed;
    if (passed == filters) candidates_.push_back({&spread_group});
  }
  return !candidates_.empty();
}

double TopologyScorer::weight_for(std::int64_t domains) {
  if (domains >= std::ssize(weights_)) weights_.resize(domains + 1);
  if (weights_[domains] == 0) weights_[domains] = spread_weight(domains);
  return weights_[domains];
}

std::int64_t TopologyScorer::feasible_domains(const Ranking& ranking, const TopologyTerm& constraint,
                                              std::int32_t term) const {
  std::int64_t domains = 0;
  if (constraint.topology->grain == Topology::Grain::kNode) {
    bool any_unlabelled = false;
    for (const Candidate& each : candidates_) {
      if (!each.spread.is_scored) continue;
      const bool is_own_domain = constraint.topology->by_node || each.spread_group->signature[term] != kUnlabelled;
      domains += is_own_domain ? each.spread_group->nodes : 0;
      any_unlabelled |= !is_own_domain;
    }
    return domains + (any_unlabelled ? 1 : 0);
  }
  const Range words = ranking.domain_words(term);
  for (std::int32_t word = words.begin; word < words.end; ++word) {
    Word occupied = 0;
    for (const Candidate& each : candidates_) occupied |= each.spread.is_scored ? each.spread_group->domains[word] : 0;
    domains += std::popcount(occupied);
  }
  return domains;
}

void TopologyScorer::add_spread(const Ranking& ranking, const TopologyCounts& counts) {
  const TopologyRules& rules = counts.rules();
  const Range soft = terms_with(rules, TopologyTerm::Role::kSoftSpread);
  if (soft.empty()) return;
  score_spread(
      rules, soft, std::span(candidates_),
      [&](const Candidate& each, std::int32_t term) { return reading_of(*each.spread_group, counts, term); },
      [&](std::int32_t term) { return weight_for(feasible_domains(ranking, rules.terms[term], term)); });
  // Starting with the likely winner lets the search pass over most of the others.
  const auto score_of = [](const Candidate& each) { return each.spread.score; };
  std::swap(candidates_.front(), *std::ranges::max_element(candidates_, {}, score_of));
}

RawBounds TopologyScorer::bound_preferences(const TopologyCounts& counts) {
  const Range preferences = terms_with(counts.rules(), TopologyTerm::Role::kPreference);
  if (preferences.empty()) return {0, 0};
  RawBounds bounds;
  for (Candidate& each : candidates_) {
    for (std::int32_t term = preferences.begin; term < preferences.end; ++term) {
      const Reading reading = reading_of(*each.spread_group, counts, term);
      if (reading != kUnlabelled) each.broad_preference += reading;
    }
    bounds.include(each.broad_preference + each.spread_group->affinity_groups.front().preference);
    bounds.include(each.broad_preference + each.spread_group->affinity_groups.back().preference);
  }
  return bounds;
}

/// Calls `visit(affinity group, bonus)`, the most preferred affinity group of a spread group first, until it gives
/// false.
template <class Visit>
void TopologyScorer::for_each_affinity_group(const Ranking& ranking, const TopologyCounts& counts,
                                             const Profile& profile, const Visit& visit) {
  add_spread(ranking, counts);
  const RawBounds preferences = bound_preferences(counts);
  const std::int64_t spread_weight = profile.weight(Plugin::kPodTopologySpread);
  const std::int64_t preference_weight = profile.weight(Plugin::kInterPodAffinity);
  for (const Candidate& each : candidates_) {
    for (const auto [preference, affinity_group] : each.spread_group->affinity_groups) {
      const std::int64_t attraction = pod_affinity_score(each.broad_preference + preference, preferences);
      if (!visit(affinity_group, key_points(spread_weight * each.spread.score + preference_weight * attraction))) break;
    }
  }
}

Key TopologyScorer::choose(Ranking& ranking, const TopologyCounts& counts, const Profile& profile) {
  Key best = kInfeasible;
  for_each_affinity_group(ranking, counts, profile, [&](std::int32_t affinity_group, Key bonus) {
    if (ranking.ceiling() + bonus <= best) return false;
    best = std::max(best, ranking.best_in(affinity_group, best - bonus) + bonus);
    return true;
  });
  return best;
}

std::vector<Key> TopologyScorer::all_keys(const Ranking& ranking, const TopologyCounts& counts,
                                          const Profile& profile) {
  std::vector<Key> keys;
  for_each_affinity_group(ranking, counts, profile, [&](std::int32_t affinity_group, Key bonus) {
    ranking.for_each_key(affinity_group, [&](Key key) { keys.push_back(key + bonus); });
    return true;
  });
  return keys;
}

}  // namespace berth
