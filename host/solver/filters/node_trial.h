#pragma once

#include "host/solver/attempt.h"

namespace berth {

/// A pod's filters on one node, with pods imagined gone from it or added to it. The state is not touched.
class NodeTrial {
 public:
  explicit NodeTrial(const Attempt& attempt);

  /// Turns to a node, as it stands.
  void start(NodeId node);
  /// `pods` is 1 or -1.
  void move(const PodInfo& info, int pods) {
    for (Need& need : needs_) need.free -= pods * info.takes(need.column);
    if (!is_simple_) move_ties(info, pods, false);
  }

  /// By the rules that no pod's coming or going changes.
  bool is_eligible(NodeId node) {
    if (word_of(node) != eligible_word_) find_eligible(word_of(node));
    return (eligible_ & bit_of(node)) != 0;
  }
  /// Both with the node's nominees and without them.
  Objections objections();
  bool passes() {
    const auto is_met = [](const Need& need) { return has_room(need.free, need.amount); };
    return std::ranges::all_of(needs_, is_met) &&
           (is_simple_ && nominees_.empty() ? is_eligible(node_) : objections().empty());
  }

 private:
  struct Need {
    Column column;
    std::int64_t amount;
    std::int64_t free;
  };

  void find_eligible(std::uint32_t word);
  bool holds(Range expression) const;
  void move_ties(const PodInfo& info, int pods, bool is_nominee);
  void move_nominees(int pods);
  Objections first_objections() const;
  Objections filter(Plugin plugin) const;
  Objections shortages() const;
  Objections by_counts(Plugin plugin) const;
  Objections by_shape(Plugin plugin) const;

  const Attempt& attempt_;
  std::int32_t filter_terms_ = 0;
  bool is_simple_;  ///< Moving a pod changes only resources.

  NodeId node_ = kNoNode;
  std::uint32_t eligible_word_ = UINT32_MAX;
  Word eligible_ = 0;
  std::span<const Nominee* const> nominees_;
  absl::InlinedVector<Need, 4> needs_;
  absl::InlinedVector<std::int64_t, 4> count_shifts_;  ///< Of the node's own domain, by term.
  std::optional<PortSet> ports_;                       ///< Once a pod with ports has moved.
  std::vector<MovedPod> moved_;                        ///< For host filters and custom plugins.
};

}  // namespace berth
