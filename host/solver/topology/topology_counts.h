#pragma once

#include <optional>
#include <vector>

#include "host/encode/pods/topology_rules.h"
#include "host/model/decision.h"
#include "host/solver/topology/tallies.h"
#include "kernels/backend.h"

namespace berth {

/// A term's count at a node.
using Reading = std::int64_t;
inline constexpr Reading kUnlabelled = INT32_MIN * std::int64_t{INT32_MAX};

/// A rule set's counts by domain, and its filters. The backend counts once; after that they follow the
/// counters' logs.
class TopologyCounts {
 public:
  struct Change {
    std::int32_t term;
    DomainId domain;
  };

  /// Adds the jobs that count for the rule set. Call finish() once the backend has run them.
  void start(const TopologyRules& rules, const PodCounters& counters, Tallies& tallies, std::int32_t word_count,
             Batch& batch);
  void finish();

  /// Takes in the pods that came or went, and appends the domains whose count changed.
  void catch_up(const PodCounters& counters, std::vector<Change>& changes);
  /// Turns to another rule set of the same form. Its counts are right after the next catch_up().
  void switch_to(const TopologyRules& rules, const PodCounters& counters, std::vector<Change>& changes);

  /// Asks for what the next catch_up() will touch.
  void prefetch(const PodCounters& counters) const;

  const TopologyRules& rules() const { return *rules_; }
  std::int64_t count(std::int32_t term, DomainId domain) const { return states_[term].counts[domain]; }

  Reading reading(std::int32_t term, NodeId node) const {
    const Topology& topology = *rules_->terms[term].topology;
    return topology.is_labelled(node) ? count(term, topology.domain(node)) : kUnlabelled;
  }

  /// Why the term rejects a node with this reading, if it does.
  std::optional<Reason> rejection(std::int32_t term, Reading reading) const {
    return rejection(term, reading, states_[term].least_count, attracting_pods_);
  }
  /// The same, were each filtering term's count to move by `shifts` in the node's own domain.
  std::optional<Reason> rejection_after(std::int32_t term, NodeId node, std::span<const std::int64_t> shifts) const;
  /// Whether pods on the node count.
  bool includes(std::int32_t term, NodeId node) const { return contains(states_[term].included.data(), node); }
  bool counts_any(TopologyTerm::Role role) const;
  bool admits(NodeId node) const;

 private:
  struct TermState {
    std::vector<Word> included;
    std::vector<std::int64_t> counts;
    absl::InlinedVector<std::size_t, 2> entries_read;  ///< For each source.

    // For hard spreading only.
    std::int64_t domains = 0;
    std::vector<std::int32_t> domains_with_count;
    std::int64_t least_count = 0;
  };

  std::optional<Reason> rejection(std::int32_t term, Reading reading, std::int64_t least_count,
                                  std::int64_t attracting_pods) const;
  void clear(const PodCounters& counters);
  void apply(std::int32_t term, Arrival arrival, std::int32_t weight, std::vector<Change>& changes);
  static void find_least_count(TermState& state, const Topology& topology);

  const TopologyRules* rules_ = nullptr;
  std::vector<TermState> states_;
  std::int64_t attracting_pods_ = 0;
};

}  // namespace berth
