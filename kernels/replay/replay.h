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
    for (const Range run : slice(job_.runs, placements_.variant.runs)) {
      for (const KindId kind : slice(job_.pods, run)) {
        place(kind);
        if (totals_.end != End::kFinished) return totals_;
      }
    }
    return totals_;
  }

 private:
  static constexpr std::int32_t kNoEntry = Placements<Warp>::kNoEntry;
  static constexpr KindId kNoKind = -1;

  BERTH_WARP std::int32_t* journal_read() const { return job_.layout.journal_read.in(memory_); }
  BERTH_WARP KindId* kind_in() const { return job_.layout.kind_in.in(memory_); }

  BERTH_WARP void clear() const {
    placements_.clear();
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

  BERTH_WARP void place(KindId id) {
    const Kind& kind = job_.kinds[id];
    if (kind.comes_with != kNoNode && !contains(placements_.present(), kind.comes_with)) return;
    const NodeId node = kind.groups.empty() ? kNoNode : choose(id);
    if (totals_.end != End::kFinished) return;
    totals_.add(node != kNoNode, node != kNoNode ? job_.name_hashes[node] : 0);
    if (node == kNoNode) {
      totals_.end = kind.on_failure;
    } else if (placements_.add(kind, node)) {
      ++totals_.nodes_used;
    }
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
      totals_.end = End::kOutOfCells;
      return kNoNode;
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
  Totals totals_;
};

}  // namespace berth::replay
