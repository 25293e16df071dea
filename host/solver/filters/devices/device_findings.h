#pragma once

#include "host/encode/cluster_state.h"
#include "host/rules/devices/pod_claims.h"

namespace berth {

/// What the search for some claims' devices finds on every node, kept up to date as devices are taken and freed.
///
/// Two nodes give the same finding if their pools list alike devices in the same order, and the same places are in
/// use. So the search runs once for each such pair, and a change on one node costs a lookup.
class DeviceFindings {
 public:
  struct ForClaims {
    std::vector<PodClaims::Finding> by_node;
    /// By kind of finding. Empty until some node has had it.
    std::array<std::vector<Word>, AllocationResult::kNotModelled + 1> masks;
  };

  explicit DeviceFindings(const ClusterState& state) : state_(state) {}

  /// It lasts until the next call.
  const ForClaims& of(const PodClaims& claims, Rules rules);

 private:
  static constexpr NodeId kSeveral = kNoNode - 1;

  struct Specs {
    std::vector<ClaimSpecPtr> all;
    std::int32_t minor;

    bool operator==(const Specs& other) const;
    template <class State>
    friend State AbslHashValue(State state, const Specs& specs) {  // NOLINT(readability-identifier-naming): Abseil's
      for (const ClaimSpecPtr& each : specs.all) state = State::combine(std::move(state), *each);
      return state;
    }
  };

  struct Cached : ForClaims {
    const std::vector<std::int32_t>* layouts = nullptr;
    std::vector<Symbol> extended_resources;
    absl::flat_hash_map<std::tuple<std::int32_t, std::int32_t, std::size_t>, PodClaims::Finding> known;
    JournalCursor cursor;
  };

  void follow_state();
  void start_over();
  void note_usage(NodeId node);
  const std::vector<std::int32_t>& layouts_for(const Specs& specs);
  bool could_select(const Specs& specs, DeviceRow row) const;
  void update(NodeId node, const PodClaims& claims, Cached& cached) const;

  const ClusterState& state_;
  JournalCursor node_cursor_;
  JournalCursor device_cursor_;
  std::vector<std::vector<DevicePool>> pools_;  ///< By node.
  std::vector<NodeId> only_node_;    ///< By identity. kNoNode if no node reaches it, and kSeveral if several do.
  std::vector<std::int32_t> usage_;  ///< By node: a number for which of its own devices are held.
  absl::flat_hash_map<std::string, std::int32_t> usages_;
  std::map<DeviceCatalog::Names, std::vector<std::int32_t>> layouts_;  ///< By node: a number for its list of devices.
  Journal<DeviceRow> changes_;                                         ///< Those that `usage_` has taken in.
  absl::node_hash_map<Specs, Cached> cached_;
};

}  // namespace berth
