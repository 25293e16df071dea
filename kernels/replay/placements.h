#pragma once

#include "kernels/replay/warp.h"
#include "kernels/rules/node_score.h"

namespace berth::replay {

/// The cluster as one replay has changed it. Pods only ever arrive.
template <class Warp>
struct Placements {
  static constexpr std::int32_t kNoEntry = -1;

  const Job& job;
  const Variant& variant;
  std::byte* memory;
  std::int32_t count = 0;

  BERTH_WARP void clear() const {
    const Layout& layout = job.layout;
    Warp::each(static_cast<std::int32_t>(job.tables.columns.size()),
               [&](std::int32_t index) { layout.columns.in(memory)[index] = job.tables.columns[index]; });
    Warp::each(job.tables.padded_nodes(), [&](NodeId node) { layout.latest_entry.in(memory)[node] = kNoEntry; });
    Warp::each(static_cast<std::int32_t>(job.counters.size()),
               [&](std::int32_t counter) { layout.log_sizes.in(memory)[counter] = 0; });
  }

  BERTH_WARP Tables tables() const {
    Tables own = job.tables;
    own.columns = {job.layout.columns.in(memory), own.columns.size()};
    own.scorings = own.scorings.subspan(variant.weights);
    return own;
  }
  BERTH_WARP const Word* present() const { return job.tables.mask(job.presence.data(), variant.nodes); }

  /// Each node is in it once, at its latest placement. Its earlier entries are kNoNode.
  BERTH_WARP const NodeId* journal() const { return job.layout.journal.in(memory); }
  /// The columns go on past the nodes, with a copy of each recent entry's node. A row reads those side by side.
  BERTH_WARP NodeId copy_for(std::int32_t entry) const {
    return job.tables.padded_nodes() + (entry & (job.copies - 1));
  }
  BERTH_WARP std::span<const NodeId> log(std::int32_t counter) const {
    return {job.layout.logs.in(memory) + job.counters[counter].log,
            static_cast<std::size_t>(job.layout.log_sizes.in(memory)[counter])};
  }

  /// True if it is the first pod that the replay gives the node.
  BERTH_WARP bool add(const Kind& kind, NodeId node) {
    const Layout& layout = job.layout;
    const auto value = [&](std::int64_t column, NodeId of) -> std::int64_t& {
      return layout.columns.in(memory)[column * job.tables.column_stride + of];
    };
    const std::int32_t earlier = layout.latest_entry.in(memory)[node];
    Warp::each(kind.charges.size(), [&](std::int32_t index) {
      const ColumnCharge charge = job.charges[kind.charges.begin + index];
      value(charge.column, node) -= charge.amount;
    });
    Warp::each(kind.counted_in.size(), [&](std::int32_t index) {
      const std::int32_t counter = job.counted_in[kind.counted_in.begin + index];
      layout.logs.in(memory)[job.counters[counter].log + layout.log_sizes.in(memory)[counter]++] = node;
    });
    Warp::once([&] {
      const std::int64_t pods = value(allocatable_column(kPods), node) - --value(free_column(kPods), node);
      value(kTieBreakColumn, node) = tie_break(pods, name_rank_of(value(kTieBreakColumn, node)));
      if (earlier != kNoEntry) layout.journal.in(memory)[earlier] = kNoNode;
      layout.journal.in(memory)[count] = node;
      layout.latest_entry.in(memory)[node] = count;
    });
    Warp::each(job.column_count, [&](Column column) { value(column, copy_for(count)) = value(column, node); });
    ++count;
    return earlier == kNoEntry;
  }
};

}  // namespace berth::replay
