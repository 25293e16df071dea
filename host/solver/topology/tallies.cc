#include "host/solver/topology/tallies.h"

namespace berth {

std::span<const Arrival> Tallies::arrivals(const TopologyTerm& term, CounterId counter) {
  constexpr std::int64_t kLeastEntriesForOneDomain = 4;
  const Topology& topology = *term.topology;
  const std::span<const Arrival> log = counters_.log(counter);
  if (std::ssize(log) < kLeastEntriesForOneDomain * topology.domain_count()) return log;
  const auto [entry, is_first_use] = tallies_.try_emplace({counter, &topology, term.included.begin, term.included.end});
  if (is_first_use) return log;

  Tally& tally = entry->second;
  if (tally.included.empty()) {
    tally.included.resize(tables_.word_count);
    host_.evaluate(tables_, term.included, tally.included.data());
    tally.by_domain.resize(topology.domain_count());
  }
  for (const Arrival arrival : log.subspan(std::exchange(tally.entries_read, log.size()))) {
    if (!contains(tally.included.data(), arrival.node)) continue;
    Arrival& sum = tally.by_domain[topology.domain(arrival.node)];
    sum = {arrival.node, sum.pods + arrival.pods};
  }
  return tally.by_domain;
}

}  // namespace berth
