#pragma once

#include <absl/container/node_hash_map.h>

#include <span>
#include <vector>

#include "host/solver/encoded_queue.h"
#include "kernels/backend.h"

namespace berth {

/// Sums up by domain the long logs that many sets of rules count, as when each workload is drawn to the same database.
class Tallies {
 public:
  Tallies(const PodCounters& counters, const Tables& tables, const HostKernels& host)
      : counters_(counters), tables_(tables), host_(host) {}

  /// Arrivals that give the term the same counts as the counter's log. They last until that grows.
  std::span<const Arrival> arrivals(const TopologyTerm& term, CounterId counter);

 private:
  struct Tally {
    std::vector<Word> included;
    std::vector<Arrival> by_domain;  ///< Each on some included node of its domain.
    std::size_t entries_read = 0;
  };

  const PodCounters& counters_;
  const Tables& tables_;
  const HostKernels& host_;
  /// By counter, topology and the expression for the included nodes.
  absl::node_hash_map<std::tuple<CounterId, const Topology*, std::int32_t, std::int32_t>, Tally> tallies_;
};

}  // namespace berth
