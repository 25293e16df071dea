#include "host/solver/topology/topology_counts.h"

#include <numeric>

namespace berth {

using Role = TopologyTerm::Role;

/// Counts by hostname are nearly all zero, and then the logs show which are not.
void TopologyCounts::clear(const PodCounters& counters) {
  constexpr std::size_t kCountsClearedForOneEntry = 32;
  for (std::size_t index = 0; index < rules_->terms.size(); ++index) {
    const TopologyTerm& term = rules_->terms[index];
    TermState& state = states_[index];
    if (std::reduce(state.entries_read.begin(), state.entries_read.end()) * kCountsClearedForOneEntry >
        state.counts.size()) {
      std::ranges::fill(state.counts, 0);
      continue;
    }
    for (std::size_t source = 0; source < term.sources.size(); ++source) {
      for (const Arrival arrival : counters.log(term.sources[source].counter).first(state.entries_read[source])) {
        state.counts[term.topology->domain(arrival.node)] = 0;
      }
    }
  }
}

void TopologyCounts::start(const TopologyRules& rules, const PodCounters& counters, Tallies& tallies,
                           std::int32_t word_count, Batch& batch) {
  if (rules_ != nullptr) clear(counters);
  rules_ = &rules;
  states_.resize(std::max(states_.size(), rules.terms.size()));
  for (std::size_t index = 0; index < rules.terms.size(); ++index) {
    const TopologyTerm& term = rules.terms[index];
    TermState& state = states_[index];
    state.included.resize(word_count);
    state.counts.resize(term.topology->domain_count());
    state.entries_read.clear();
    CountJob job{term.included, term.topology->domain_of, {}, state.included.data(), state.counts};
    for (const auto [counter, weight] : term.sources) {
      job.sources.push_back({tallies.arrivals(term, counter), weight});
      state.entries_read.push_back(counters.log(counter).size());
    }
    batch.counts.push_back(std::move(job));
  }
}

void TopologyCounts::finish() {
  attracting_pods_ = 0;
  for (std::size_t index = 0; index < rules_->terms.size(); ++index) {
    const TopologyTerm& term = rules_->terms[index];
    TermState& state = states_[index];
    if (term.role == Role::kAffinity) attracting_pods_ += std::reduce(state.counts.begin(), state.counts.end());
    if (term.role == Role::kHardSpread) find_least_count(state, *term.topology);
  }
}

void TopologyCounts::find_least_count(TermState& state, const Topology& topology) {
  std::vector<std::int32_t>& histogram = state.domains_with_count;
  histogram.clear();
  state.domains = 0;
  const auto is_included = [&](NodeId node) { return contains(state.included.data(), node); };
  for (DomainId domain = 0; domain < topology.domain_count(); ++domain) {
    if (std::ranges::none_of(topology.labelled_nodes[domain], is_included)) continue;
    const std::int64_t count = state.counts[domain];
    if (count >= std::ssize(histogram)) histogram.resize(count + 1);
    ++histogram[count];
    ++state.domains;
  }
  state.least_count =
      std::ranges::find_if(histogram, [](std::int32_t domains) { return domains > 0; }) - histogram.begin();
}

void TopologyCounts::apply(std::int32_t term, Arrival arrival, std::int32_t weight, std::vector<Change>& changes) {
  TermState& state = states_[term];
  const std::int64_t change = count_change(arrival, state.included.data(), weight);
  if (change == 0) return;
  const TopologyTerm& counted = rules_->terms[term];
  const DomainId domain = counted.topology->domain(arrival.node);
  const std::int64_t count = state.counts[domain] += change;
  if (counted.topology->grain != Topology::Grain::kBroad) changes.push_back({term, domain});

  if (counted.role == Role::kAffinity) attracting_pods_ += change;
  if (counted.role == Role::kHardSpread) {
    std::vector<std::int32_t>& histogram = state.domains_with_count;
    if (count >= std::ssize(histogram)) histogram.resize(count + 1);
    --histogram[count - change];
    ++histogram[count];
    if (count < state.least_count || histogram[state.least_count] == 0) state.least_count = count;
  }
}

void TopologyCounts::prefetch(const PodCounters& counters) const {
  constexpr std::size_t kMostEntries = 4;
  for (std::size_t index = 0; index < rules_->terms.size(); ++index) {
    const TopologyTerm& term = rules_->terms[index];
    const TermState& state = states_[index];
    for (std::size_t source = 0; source < term.sources.size(); ++source) {
      const auto unread = counters.log(term.sources[source].counter).subspan(state.entries_read[source]);
      for (const Arrival arrival : unread.first(std::min(unread.size(), kMostEntries))) {
        __builtin_prefetch(&state.included[word_of(arrival.node)]);
        __builtin_prefetch(&state.counts[term.topology->domain(arrival.node)]);
      }
    }
  }
}

void TopologyCounts::catch_up(const PodCounters& counters, std::vector<Change>& changes) {
  for (std::int32_t term = 0; term < next_id(rules_->terms); ++term) {
    std::size_t* read = states_[term].entries_read.data();
    for (const auto [counter, weight] : rules_->terms[term].sources) {
      for (const auto log = counters.log(counter); *read < log.size(); ++*read)
        apply(term, log[*read], weight, changes);
      ++read;
    }
  }
}

void TopologyCounts::switch_to(const TopologyRules& rules, const PodCounters& counters, std::vector<Change>& changes) {
  for (std::int32_t term = 0; term < next_id(rules_->terms); ++term) {
    const TopologyTerm& old = rules_->terms[term];
    auto& entries_read = states_[term].entries_read;
    for (std::size_t source = 0; source < old.sources.size(); ++source) {
      if (old.shares_source(source, rules.terms[term])) continue;
      const auto [counter, weight] = old.sources[source];
      // Backwards, so that no count passes below zero.
      for (std::size_t& read = entries_read[source]; read > 0; --read)
        apply(term, counters.log(counter)[read - 1], -weight, changes);
    }
    entries_read.resize(rules.terms[term].sources.size());
  }
  rules_ = &rules;
}

bool TopologyCounts::counts_any(Role role) const {
  for (std::size_t term = 0; term < rules_->terms.size(); ++term) {
    if (rules_->terms[term].role == role && std::ranges::any_of(states_[term].counts, std::identity{})) return true;
  }
  return false;
}

std::optional<Reason> TopologyCounts::rejection_after(std::int32_t term, NodeId node,
                                                      std::span<const std::int64_t> shifts) const {
  const TermState& state = states_[term];
  const Reading before = reading(term, node);
  const Reading after = before == kUnlabelled ? before : before + shifts[term];
  std::int64_t least = state.least_count;
  if (rules_->terms[term].role == Role::kHardSpread && after != before) {
    const std::vector<std::int32_t>& histogram = state.domains_with_count;
    // If the domain alone had the least, the least rises with it, as far as the next domain's count.
    if (before == least && histogram[least] == 1) {
      for (++least; least < after && (least >= std::ssize(histogram) || histogram[least] == 0);) ++least;
    }
    least = std::min(least, after);
  }
  std::int64_t attracting = attracting_pods_;
  for (std::size_t other = 0; other < shifts.size(); ++other) {
    if (rules_->terms[other].role == Role::kAffinity) attracting += shifts[other];
  }
  return rejection(term, after, least, attracting);
}

std::optional<Reason> TopologyCounts::rejection(std::int32_t term, Reading reading, std::int64_t least_count,
                                                std::int64_t attracting_pods) const {
  const TopologyTerm& rule = rules_->terms[term];
  const auto unless = [](bool passes, Reason reason) { return passes ? std::nullopt : std::optional(reason); };
  switch (rule.role) {
    case Role::kPorts: return unless(reading <= 0, Reason::kPorts);
    case Role::kHardSpread: {
      if (reading == kUnlabelled) return Reason::kSpreadLabel;
      const std::int64_t baseline = spread_baseline(least_count, states_[term].domains, rule.min_domains);
      return unless(spread_skew(reading, rule.matches_self, baseline) <= rule.max_skew, Reason::kSpreadSkew);
    }
    case Role::kAffinity:
      return unless(reading != kUnlabelled && meets_affinity(reading, attracting_pods > 0, rule.matches_self),
                    Reason::kPodAffinity);
    case Role::kAntiAffinity: return unless(reading <= 0, Reason::kPodAntiAffinity);
    case Role::kExistingAntiAffinity: return unless(reading <= 0, Reason::kExistingAntiAffinity);
    case Role::kSoftSpread:
    case Role::kPreference: break;
  }
  return std::nullopt;
}

bool TopologyCounts::admits(NodeId node) const {
  for (std::int32_t term = 0; term < next_id(rules_->terms) && rules_->terms[term].filters(); ++term) {
    if (rejection(term, reading(term, node))) return false;
  }
  return true;
}

}  // namespace berth
