#include "host/solver/chooser.h"

#include <bit>

namespace berth {
namespace {

Reading reading_of(const Ranking::Stratum& stratum, const TopologyCounts& counts, std::int32_t channel) {
  const Reading entry = stratum.signature[channel];
  const bool names_domain =
      entry != kUnlabelled && counts.plan().channels[channel].topology->grain == Topology::Grain::kBroad;
  return names_domain ? counts.count(channel, static_cast<DomainId>(entry)) : entry;
}

Range channels_with(const Plan& plan, Channel::Role role) {
  Range range;
  while (range.begin < next_id(plan.channels) && plan.channels[range.begin].role < role) ++range.begin;
  range.end = range.begin;
  while (range.end < next_id(plan.channels) && plan.channels[range.end].role == role) ++range.end;
  return range;
}

}  // namespace

bool Chooser::filter(const Ranking& ranking, const TopologyCounts& counts) {
  const std::int32_t filters = channels_with(counts.plan(), Channel::Role::kSoftSpread).begin;
  candidates_.clear();
  for (const std::int32_t id : ranking.strata()) {
    const Ranking::Stratum& stratum = ranking.stratum(id);
    std::int32_t passed = 0;
    while (passed < filters && !counts.rejection(passed, reading_of(stratum, counts, passed))) ++passed;
    if (passed == filters) candidates_.push_back({&stratum});
  }
  return !candidates_.empty();
}

double Chooser::weight_for(std::int64_t domains) {
  if (domains >= std::ssize(weights_)) weights_.resize(domains + 1);
  if (weights_[domains] == 0) weights_[domains] = spread_weight(domains);
  return weights_[domains];
}

std::int64_t Chooser::feasible_domains(const Ranking& ranking, const Channel& constraint, std::int32_t channel) const {
  std::int64_t domains = 0;
  if (constraint.topology->grain == Topology::Grain::kNode) {
    bool any_unlabelled = false;
    for (const Candidate& each : candidates_) {
      if (!each.spread.is_scored) continue;
      const bool is_own_domain = constraint.topology->by_node || each.stratum->signature[channel] != kUnlabelled;
      domains += is_own_domain ? each.stratum->nodes : 0;
      any_unlabelled |= !is_own_domain;
    }
    return domains + (any_unlabelled ? 1 : 0);
  }
  const Range words = ranking.domain_words(channel);
  for (std::int32_t word = words.begin; word < words.end; ++word) {
    Word occupied = 0;
    for (const Candidate& each : candidates_) occupied |= each.spread.is_scored ? each.stratum->domains[word] : 0;
    domains += std::popcount(occupied);
  }
  return domains;
}

void Chooser::add_spread(const Ranking& ranking, const TopologyCounts& counts) {
  const Plan& plan = counts.plan();
  const Range soft = channels_with(plan, Channel::Role::kSoftSpread);
  if (soft.empty()) return;
  score_spread(
      plan, soft, std::span(candidates_),
      [&](const Candidate& each, std::int32_t channel) { return reading_of(*each.stratum, counts, channel); },
      [&](std::int32_t channel) { return weight_for(feasible_domains(ranking, plan.channels[channel], channel)); });
  // Starting with the likely winner lets the search pass over most of the others.
  const auto score_of = [](const Candidate& each) { return each.spread.score; };
  std::swap(candidates_.front(), *std::ranges::max_element(candidates_, {}, score_of));
}

RawBounds Chooser::bound_preferences(const TopologyCounts& counts) {
  const Range preferences = channels_with(counts.plan(), Channel::Role::kPreference);
  if (preferences.empty()) return {0, 0};
  RawBounds bounds;
  for (Candidate& each : candidates_) {
    for (std::int32_t channel = preferences.begin; channel < preferences.end; ++channel) {
      const Reading reading = reading_of(*each.stratum, counts, channel);
      if (reading != kUnlabelled) each.broad_preference += reading;
    }
    bounds.include(each.broad_preference + each.stratum->bands.front().preference);
    bounds.include(each.broad_preference + each.stratum->bands.back().preference);
  }
  return bounds;
}

/// Calls `visit(band, bonus)`, the most preferred band of a stratum first, until it gives false.
template <class Visit>
void Chooser::for_each_band(const Ranking& ranking, const TopologyCounts& counts, const Profile& profile,
                            const Visit& visit) {
  add_spread(ranking, counts);
  const RawBounds preferences = bound_preferences(counts);
  const std::int64_t spread_weight = profile.weight(Plugin::kPodTopologySpread);
  const std::int64_t preference_weight = profile.weight(Plugin::kInterPodAffinity);
  for (const Candidate& each : candidates_) {
    for (const auto [preference, band] : each.stratum->bands) {
      const std::int64_t attraction = pod_affinity_score(each.broad_preference + preference, preferences);
      if (!visit(band, key_points(spread_weight * each.spread.score + preference_weight * attraction))) break;
    }
  }
}

Key Chooser::choose(Ranking& ranking, const TopologyCounts& counts, const Profile& profile) {
  Key best = kInfeasible;
  for_each_band(ranking, counts, profile, [&](std::int32_t band, Key bonus) {
    if (ranking.ceiling() + bonus <= best) return false;
    best = std::max(best, ranking.best_in(band, best - bonus) + bonus);
    return true;
  });
  return best;
}

std::vector<Key> Chooser::all_keys(const Ranking& ranking, const TopologyCounts& counts, const Profile& profile) {
  std::vector<Key> keys;
  for_each_band(ranking, counts, profile, [&](std::int32_t band, Key bonus) {
    ranking.for_each_key(band, [&](Key key) { keys.push_back(key + bonus); });
    return true;
  });
  return keys;
}

}  // namespace berth
