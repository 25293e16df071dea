#pragma once

#include "kernels/replay/row.h"

namespace berth::replay {

/// Places one variant's pods, one after another, each where kube-scheduler would.
template <class Warp>
class Replay {
 public:
  /// `memory` has the size of the job's layout, and may hold anything.
  BERTH_WARP Replay(const Job& job, const Variant& variant, std::byte* memory)
      : job_(job), memory_(memory), placements_{job, variant, memory} {}

  BERTH_WARP Totals run() {
    clear();
    // Numbers take half as many of a GPU's registers as iterators would.
    for (std::int32_t run = placements_.variant.runs.begin; run < placements_.variant.runs.end; ++run) {
      for (std::int32_t pod = job_.runs[run].begin; pod < job_.runs[run].end; ++pod) {
        const End end = place(job_.pods[pod]);
        if (end != End::kFinished) return {.end = end};
      }
    }
    return totals();
  }

 private:
  static constexpr std::int32_t kNoEntry = Placements<Warp>::kNoEntry;
  static constexpr KindId kNoKind = -1;
  static constexpr NodeId kOutOfCells = kNoNode - 1;

  BERTH_WARP std::int32_t* journal_read() const { return job_.layout.journal_read.in(memory_); }
  BERTH_WARP Totals& totals() const { return *job_.layout.totals.in(memory_); }
  BERTH_WARP KindId* kind_in() const { return job_.layout.kind_in.in(memory_); }

  BERTH_WARP void clear() const {
    placements_.clear();
    Warp::once([&] { totals() = {}; });
    Warp::each(static_cast<std::int32_t>(job_.kinds.size()), [&](KindId kind) {
      job_.layout.pods_left.in(memory_)[kind] = job_.kinds[kind].pods;
      job_.layout.row_of.in(memory_)[kind] = 0;
    });
    Warp::each(job_.layout.row_count, [&](std::int32_t row) {
      kind_in()[row] = kNoKind;
      journal_read()[row] = kNoEntry;
      job_.layout.cells_used.in(memory_)[row] = 0;
    });
  }

  /// kFinished if the replay may go on.
  BERTH_WARP End place(KindId id) {
    const Kind& kind = job_.kinds[id];
    if (kind.comes_with != kNoNode && !contains(placements_.present(), kind.comes_with)) return End::kFinished;
    const NodeId node = kind.groups.empty() ? kNoNode : choose(id);
    if (node == kOutOfCells) return End::kOutOfCells;
    const bool is_placed = node != kNoNode;
    const bool is_first_there = is_placed && placements_.add(kind, node);
    Warp::once([&] {
      totals().add(is_placed, is_placed ? job_.name_hashes[node] : 0);
      totals().nodes_used += is_first_there ? 1 : 0;
    });
    return is_placed ? End::kFinished : kind.on_failure;
  }

  /// A free row, or else the one that has gone unused for longest.
  BERTH_WARP std::int32_t spare_row() const {
    const std::int32_t rows = job_.layout.row_count;
    const auto age_of = [&](std::int32_t row) { return placements_.count - journal_read()[row]; };
    const std::int32_t greatest = Warp::max(rows, age_of);
    return Warp::find(rows, [&](std::int32_t row) { return age_of(row) == greatest; });
  }

  BERTH_WARP NodeId choose(KindId id) {
    const Layout& layout = job_.layout;
    const bool has_row = kind_in()[layout.row_of.in(memory_)[id]] == id;
    const std::int32_t index = has_row ? layout.row_of.in(memory_)[id] : spare_row();
    Row<Warp> row(placements_, job_.kinds[id], layout.rows.in(memory_) + index * layout.row_bytes,
                  layout.cells_used.in(memory_)[index]);
    row.catch_up(has_row ? journal_read()[index] : kNoEntry);
    if (row.cells().have_overflowed()) {
      return kOutOfCells;
    }
    Warp::once([&] {
      layout.row_of.in(memory_)[id] = index;
      kind_in()[index] = id;
      layout.cells_used.in(memory_)[index] = row.cells().size();
      journal_read()[index] = --layout.pods_left.in(memory_)[id] > 0 ? placements_.count : kNoEntry;
    });
    return row.best_node();
  }

  const Job& job_;
  std::byte* memory_;
  Placements<Warp> placements_;
};

}  // namespace berth::replay
