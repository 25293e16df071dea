#pragma once

#include <optional>
#include <vector>

#include "host/encode/plans.h"
#include "host/model/decision.h"
#include "host/solver/tallies.h"
#include "kernels/backend.h"

namespace berth {

/// A channel's count at a node.
using Reading = std::int64_t;
inline constexpr Reading kUnlabelled = INT32_MIN * std::int64_t{INT32_MAX};

/// A plan's counts by domain, and its filters. The backend counts once; after that they follow the
/// census's logs.
class TopologyCounts {
 public:
  struct Change {
    std::int32_t channel;
    DomainId domain;
  };

  /// Adds the jobs that count for the plan. Call finish() once the backend has run them.
  void start(const Plan& plan, const Census& census, Tallies& tallies, std::int32_t word_count, Batch& batch);
  void finish();

  /// Takes in the pods that came or went, and appends the domains whose count changed.
  void catch_up(const Census& census, std::vector<Change>& changes);
  /// Turns to another plan of the same form. It counts nothing until the next catch_up().
  void switch_to(const Plan& plan, const Census& census, std::vector<Change>& changes);

  /// Asks for what the next catch_up() will touch.
  void prefetch(const Census& census) const;

  const Plan& plan() const { return *plan_; }
  std::int64_t count(std::int32_t channel, DomainId domain) const { return states_[channel].counts[domain]; }

  Reading reading(std::int32_t channel, NodeId node) const {
    const Topology& topology = *plan_->channels[channel].topology;
    return topology.is_labelled(node) ? count(channel, topology.domain(node)) : kUnlabelled;
  }

  /// Why the channel rejects a node with this reading, if it does.
  std::optional<Reason> rejection(std::int32_t channel, Reading reading) const {
    return rejection(channel, reading, states_[channel].least_count, attracting_pods_);
  }
  /// The same, were each filtering channel's count to move by `shifts` in the node's own domain.
  std::optional<Reason> rejection_after(std::int32_t channel, NodeId node, std::span<const std::int64_t> shifts) const;
  /// Whether pods on the node count.
  bool includes(std::int32_t channel, NodeId node) const { return contains(states_[channel].included.data(), node); }
  bool counts_any(Channel::Role role) const;
  bool admits(NodeId node) const;

 private:
  struct ChannelState {
    std::vector<Word> included;
    std::vector<std::int64_t> counts;
    absl::InlinedVector<std::size_t, 2> entries_read;  ///< For each feed.

    // For hard spreading only.
    std::int64_t domains = 0;
    std::vector<std::int32_t> domains_with_count;
    std::int64_t least_count = 0;
  };

  std::optional<Reason> rejection(std::int32_t channel, Reading reading, std::int64_t least_count,
                                  std::int64_t attracting_pods) const;
  void clear(const Census& census);
  void apply(std::int32_t channel, Arrival arrival, std::int32_t weight, std::vector<Change>& changes);
  static void find_least_count(ChannelState& state, const Topology& topology);

  const Plan* plan_ = nullptr;
  std::vector<ChannelState> states_;
  std::int64_t attracting_pods_ = 0;
};

}  // namespace berth
