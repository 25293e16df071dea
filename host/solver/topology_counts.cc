#include "host/solver/topology_counts.h"

#include <numeric>

namespace berth {

using Role = Channel::Role;

/// Counts by hostname are nearly all zero, and then the logs show which are not.
void TopologyCounts::clear(const Census& census) {
  constexpr std::size_t kCountsClearedForOneEntry = 32;
  for (std::size_t index = 0; index < plan_->channels.size(); ++index) {
    const Channel& channel = plan_->channels[index];
    ChannelState& state = states_[index];
    if (std::reduce(state.entries_read.begin(), state.entries_read.end()) * kCountsClearedForOneEntry >
        state.counts.size()) {
      std::ranges::fill(state.counts, 0);
      continue;
    }
    for (std::size_t feed = 0; feed < channel.feeds.size(); ++feed) {
      for (const Arrival arrival : census.log(channel.feeds[feed].counter).first(state.entries_read[feed])) {
        state.counts[channel.topology->domain(arrival.node)] = 0;
      }
    }
  }
}

void TopologyCounts::start(const Plan& plan, const Census& census, Tallies& tallies, std::int32_t word_count,
                           Batch& batch) {
  if (plan_ != nullptr) clear(census);
  plan_ = &plan;
  states_.resize(std::max(states_.size(), plan.channels.size()));
  for (std::size_t index = 0; index < plan.channels.size(); ++index) {
    const Channel& channel = plan.channels[index];
    ChannelState& state = states_[index];
    state.included.resize(word_count);
    state.counts.resize(channel.topology->domain_count());
    state.entries_read.clear();
    CountJob job{channel.included, channel.topology->domain_of, {}, state.included.data(), state.counts};
    for (const auto [counter, weight] : channel.feeds) {
      job.sources.push_back({tallies.arrivals(channel, counter), weight});
      state.entries_read.push_back(census.log(counter).size());
    }
    batch.counts.push_back(std::move(job));
  }
}

void TopologyCounts::finish() {
  attracting_pods_ = 0;
  for (std::size_t index = 0; index < plan_->channels.size(); ++index) {
    const Channel& channel = plan_->channels[index];
    ChannelState& state = states_[index];
    if (channel.role == Role::kAffinity) attracting_pods_ += std::reduce(state.counts.begin(), state.counts.end());
    if (channel.role == Role::kHardSpread) find_least_count(state, *channel.topology);
  }
}

void TopologyCounts::find_least_count(ChannelState& state, const Topology& topology) {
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

void TopologyCounts::apply(std::int32_t channel, Arrival arrival, std::int32_t weight, std::vector<Change>& changes) {
  ChannelState& state = states_[channel];
  const std::int64_t change = count_change(arrival, state.included.data(), weight);
  if (change == 0) return;
  const Channel& counted = plan_->channels[channel];
  const DomainId domain = counted.topology->domain(arrival.node);
  const std::int64_t count = state.counts[domain] += change;
  if (counted.topology->grain != Topology::Grain::kBroad) changes.push_back({channel, domain});

  if (counted.role == Role::kAffinity) attracting_pods_ += change;
  if (counted.role == Role::kHardSpread) {
    std::vector<std::int32_t>& histogram = state.domains_with_count;
    if (count >= std::ssize(histogram)) histogram.resize(count + 1);
    --histogram[count - change];
    ++histogram[count];
    if (count < state.least_count || histogram[state.least_count] == 0) state.least_count = count;
  }
}

void TopologyCounts::prefetch(const Census& census) const {
  constexpr std::size_t kMostEntries = 4;
  for (std::size_t index = 0; index < plan_->channels.size(); ++index) {
    const Channel& channel = plan_->channels[index];
    const ChannelState& state = states_[index];
    for (std::size_t feed = 0; feed < channel.feeds.size(); ++feed) {
      const auto unread = census.log(channel.feeds[feed].counter).subspan(state.entries_read[feed]);
      for (const Arrival arrival : unread.first(std::min(unread.size(), kMostEntries))) {
        __builtin_prefetch(&state.included[word_of(arrival.node)]);
        __builtin_prefetch(&state.counts[channel.topology->domain(arrival.node)]);
      }
    }
  }
}

void TopologyCounts::catch_up(const Census& census, std::vector<Change>& changes) {
  for (std::int32_t channel = 0; channel < next_id(plan_->channels); ++channel) {
    std::size_t* read = states_[channel].entries_read.data();
    for (const auto [counter, weight] : plan_->channels[channel].feeds) {
      for (const auto log = census.log(counter); *read < log.size(); ++*read)
        apply(channel, log[*read], weight, changes);
      ++read;
    }
  }
}

void TopologyCounts::switch_to(const Plan& plan, const Census& census, std::vector<Change>& changes) {
  for (std::int32_t channel = 0; channel < next_id(plan_->channels); ++channel) {
    std::size_t* read = states_[channel].entries_read.data();
    for (const auto [counter, weight] : plan_->channels[channel].feeds) {
      // Backwards, so that no count passes below zero.
      for (const auto log = census.log(counter); *read > 0; --*read) apply(channel, log[*read - 1], -weight, changes);
      ++read;
    }
    states_[channel].entries_read.assign(plan.channels[channel].feeds.size(), 0);
  }
  plan_ = &plan;
}

bool TopologyCounts::counts_any(Role role) const {
  for (std::size_t channel = 0; channel < plan_->channels.size(); ++channel) {
    if (plan_->channels[channel].role == role && std::ranges::any_of(states_[channel].counts, std::identity{}))
      return true;
  }
  return false;
}

std::optional<Reason> TopologyCounts::rejection_after(std::int32_t channel, NodeId node,
                                                      std::span<const std::int64_t> shifts) const {
  const ChannelState& state = states_[channel];
  const Reading before = reading(channel, node);
  const Reading after = before == kUnlabelled ? before : before + shifts[channel];
  std::int64_t least = state.least_count;
  if (plan_->channels[channel].role == Role::kHardSpread && after != before) {
    const std::vector<std::int32_t>& histogram = state.domains_with_count;
    // If the domain alone had the least, the least rises with it, as far as the next domain's count.
    if (before == least && histogram[least] == 1) {
      for (++least; least < after && (least >= std::ssize(histogram) || histogram[least] == 0);) ++least;
    }
    least = std::min(least, after);
  }
  std::int64_t attracting = attracting_pods_;
  for (std::size_t other = 0; other < shifts.size(); ++other) {
    if (plan_->channels[other].role == Role::kAffinity) attracting += shifts[other];
  }
  return rejection(channel, after, least, attracting);
}

std::optional<Reason> TopologyCounts::rejection(std::int32_t channel, Reading reading, std::int64_t least_count,
                                                std::int64_t attracting_pods) const {
  const Channel& rule = plan_->channels[channel];
  const auto unless = [](bool passes, Reason reason) { return passes ? std::nullopt : std::optional(reason); };
  switch (rule.role) {
    case Role::kPorts: return unless(reading <= 0, Reason::kPorts);
    case Role::kHardSpread: {
      if (reading == kUnlabelled) return Reason::kSpreadLabel;
      const std::int64_t baseline = spread_baseline(least_count, states_[channel].domains, rule.min_domains);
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
  for (std::int32_t channel = 0; channel < next_id(plan_->channels) && plan_->channels[channel].filters(); ++channel) {
    if (rejection(channel, reading(channel, node))) return false;
  }
  return true;
}

}  // namespace berth
