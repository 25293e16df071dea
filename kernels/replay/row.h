#pragma once

#include "kernels/replay/cell_scores.h"

namespace berth::replay {

/// What a replay keeps for one kind of pod, so that a pod costs only as much as has changed since the last of its kind.
template <class Warp>
class Row {
 public:
  BERTH_WARP Row(const Placements<Warp>& placements, const Kind& kind, std::byte* row, std::int32_t cells_used)
      : placements_(placements),
        job_(placements.job),
        kind_(kind),
        cells_(job_, kind, row, cells_used),
        counts_(placements, kind, row) {}

  BERTH_WARP const Cells<Warp>& cells() const { return cells_; }

  /// Takes in the journal from that entry on. With kNoEntry, it starts anew.
  BERTH_WARP void catch_up(std::int32_t from) {
    const bool starts = from == Placements<Warp>::kNoEntry || placements_.count - from > job_.copies;
    const Tables tables = placements_.tables();
    const MatchedShape matched{tables, tables.shapes[kind_.shape], nullptr};
    const auto score = [&](const auto& scorer) { starts ? score_all(scorer) : score_changed(scorer, from); };
    matched.shape.is_plain ? score(Scorer<PlainAsks>(matched, {})) : score(Scorer<AnyAsks>(matched, {}));
    if (starts) {
      make_cells(matched.shape);
      counts_.start(cells_);
    }
    counts_.catch_up(cells_);
  }

  BERTH_WARP NodeId best_node() const {
    const std::int32_t profile = placements_.variant.weights + job_.tables.shapes[kind_.shape].scoring;
    CellScores<Warp>(job_, kind_, counts_, cells_).write(job_.tables.scorings[profile], job_.spread_weights[profile]);
    return cells_.best_node();
  }

 private:
  template <class Scorer>
  BERTH_WARP void score_all(const Scorer& scorer) const {
    const NodeId pin = kind_.pinned_to;
    Warp::each(job_.chunks(), [&](ChunkId chunk) {
      const LaneMask named = pin == kNoNode ? ~LaneMask{0} : chunk == chunk_of(pin) ? lane_of(pin) : 0;
      cells_.feasible()[chunk] =
          named & lanes_in(job_.mask(kind_.eligible), chunk) & lanes_in(placements_.present(), chunk);
    });
    for (ChunkId chunk = job_.groups[kind_.groups.begin].begin; chunk < job_.groups[kind_.groups.end - 1].end;
         ++chunk) {
      const LaneMask eligible = cells_.feasible()[chunk];
      if (eligible == 0) continue;
      const NodeId first = chunk * kChunkNodes;
      const LaneMask fitting = Warp::score_chunk(scorer, first, eligible, cells_.keys() + first);
      Warp::once([&] { cells_.feasible()[chunk] = fitting; });
    }
  }

  template <class Scorer>
  BERTH_WARP void score_changed(const Scorer& scorer, std::int32_t from) const {
    Key* keys = job_.layout.chunk_keys.in(placements_.memory);
    for (std::int32_t first = from / kChunkNodes * kChunkNodes; first < placements_.count; first += kChunkNodes) {
      const NodeId* nodes = placements_.journal() + first;
      const Range unread{greater(from - first, 0), lesser(placements_.count - first, kChunkNodes)};
      const LaneMask changed = Warp::ballot(unread.size(),
                                            [&](int index) {
                                              const NodeId node = nodes[unread.begin + index];
                                              return (node != kNoNode) & cells_.is_feasible(greater(node, 0));
                                            })
                               << unread.begin;
      const LaneMask fitting = Warp::score_chunk(scorer, placements_.copy_for(first), changed, keys);
      Warp::each_lane(fitting, [&](int lane) { cells_.set_key(nodes[lane], keys[lane]); });
      for (LaneMask full = changed & ~fitting; full != 0; full &= full - 1)
        cells_.remove(nodes[Warp::first_lane(full)]);
    }
  }

  BERTH_WARP void make_cells(const Shape& shape) {
    cells_.clear();
    for (const Subset& subset : slice(job_.subsets, kind_.subsets)) {
      std::int64_t weights = 0;
      for (const Image image : slice(job_.images, subset.images))
        weights += image_weight(image.bytes, image.holders, placements_.variant.node_count, shape.containers);
      const auto for_images =
          subset.images.empty() ? 0 : static_cast<std::int32_t>(image_score<ScalarMath>(weights, shape.containers));
      for (const Range group : slice(job_.groups, kind_.groups))
        cells_.add({group, 0, subset.taints, subset.affinity, for_images}, job_.mask(subset.nodes));
    }
  }

  const Placements<Warp>& placements_;
  const Job& job_;
  const Kind& kind_;
  Cells<Warp> cells_;
  Counts<Warp> counts_;
};

}  // namespace berth::replay
