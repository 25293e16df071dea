#pragma once

#include "kernels/replay/warp.h"
#include "kernels/rules/lanes.h"

namespace berth::replay {

/// A row's feasible nodes, each in one cell. Keys are exact. A bound is lowered only when it stands in the way of a
/// choice, so a node whose key falls costs nothing here.
template <class Warp>
class Cells {
 public:
  BERTH_WARP Cells(const Job& job, const Kind& kind, std::byte* row, std::int32_t used)
      : job_(job), kind_(kind), row_(row), used_(used) {}

  /// Those that have lost all their nodes are among them.
  BERTH_WARP std::int32_t size() const { return used_; }
  BERTH_WARP Cell& operator[](std::int32_t cell) const { return job_.layout.cells.in(row_)[cell]; }
  /// Then they are of no further use.
  BERTH_WARP bool have_overflowed() const { return have_overflowed_; }

  BERTH_WARP Key* keys() const { return job_.layout.keys.in(row_); }
  BERTH_WARP LaneMask* feasible() const { return job_.layout.feasible.in(row_); }
  BERTH_WARP bool is_feasible(NodeId node) const { return (feasible()[chunk_of(node)] & lane_of(node)) != 0; }

  BERTH_WARP void clear() { used_ = 0; }

  /// Adds a cell like this one, for its group's feasible nodes in the mask, if there are any.
  BERTH_WARP void add(const Cell& like, const Word* mask) {
    const auto members_of = [&](std::int32_t place) {
      const ChunkId chunk = like.chunks.begin + place;
      return place < like.chunks.size() ? feasible()[chunk] & lanes_in(mask, chunk) : 0;
    };
    const std::int32_t nodes =
        Warp::sum(like.chunks.size(), [&](std::int32_t place) { return Warp::count_lanes(members_of(place)); });
    if (nodes == 0) return;
    const std::int32_t cell = used_++;
    Warp::each(kind_.cell_chunks, [&](std::int32_t place) {
      const LaneMask lanes = members(cell)[place] = members_of(place);
      const NodeId first = (like.chunks.begin + place) * kChunkNodes;
      bounds(cell)[place] = lanes != 0 ? Warp::best_key_alone(keys() + first, lanes) : kInfeasible;
      if (lanes != 0) label(first, lanes, static_cast<CellId>(cell));
    });
    const Key top = Warp::greatest(bounds(cell), kind_.cell_chunks);
    Warp::once([&] { (*this)[cell] = {like.chunks, 0, like.taints, like.affinity, like.image_score, nodes, top}; });
  }

  /// For one lane by itself.
  BERTH_WARP void set_key(NodeId node, Key key) const {
    const Key before = keys()[node];
    keys()[node] = key;
    if (key > before) raise(cell_of()[node], node, key);
  }

  BERTH_WARP void remove(NodeId node) const {
    Warp::once([&] {
      leave(node);
      feasible()[chunk_of(node)] &= ~lane_of(node);
    });
  }

  /// To the cell whose levels are greater by `step`.
  BERTH_WARP void move(NodeId node, std::uint64_t step) {
    const Cell& from = (*this)[cell_of()[node]];
    const Cell like{from.chunks, from.levels + step, from.taints, from.affinity, from.image_score};
    Warp::once([&] { leave(node); });
    const std::int32_t cell = find_or_add(like);
    if (have_overflowed_) return;
    Warp::once([&] {
      cell_of()[node] = static_cast<CellId>(cell);
      members(cell)[place_of(cell, node)] |= lane_of(node);
      ++(*this)[cell].nodes;
      raise(cell, node, keys()[node]);
    });
  }

  /// The node whose key, with its cell's bonus, is the greatest. kNoNode if every cell is rejected.
  BERTH_WARP NodeId best_node() const {
    const auto offer_of = [&](std::int32_t index) {
      const Cell& cell = (*this)[index];
      return cell.standing != Cell::Standing::kRejected ? cell.top + cell.bonus : kInfeasible;
    };
    for (;;) {
      const Key offer = Warp::max(used_, offer_of);
      if (offer == kInfeasible) return kNoNode;
      const std::int32_t cell = Warp::find(used_, [&](std::int32_t index) { return offer_of(index) == offer; });
      const NodeId node = job_.node_of_rank[name_rank_of(offer)];
      const std::int32_t place = place_of(cell, node);
      if (keys()[node] == (*this)[cell].top && (members(cell)[place] & lane_of(node)) != 0) return node;
      // With the old bound gone first, neither maximum waits for the other.
      Warp::once([&] { bounds(cell)[place] = kInfeasible; });
      const Key exact = Warp::best_key(keys() + std::ptrdiff_t{chunk_of(node)} * kChunkNodes, members(cell)[place]);
      const Key others = Warp::greatest(bounds(cell), kind_.cell_chunks);
      Warp::once([&] {
        bounds(cell)[place] = exact;
        (*this)[cell].top = greater(exact, others);
      });
    }
  }

 private:
  BERTH_WARP CellId* cell_of() const { return job_.layout.cell_of.in(row_); }
  BERTH_WARP Key* bounds(std::int32_t cell) const {
    return job_.layout.bounds.in(row_) + std::ptrdiff_t{cell} * kind_.cell_chunks;
  }
  BERTH_WARP LaneMask* members(std::int32_t cell) const {
    return job_.layout.members.in(row_) + std::ptrdiff_t{cell} * kind_.cell_chunks;
  }
  BERTH_WARP std::int32_t place_of(std::int32_t cell, NodeId node) const {
    return chunk_of(node) - (*this)[cell].chunks.begin;
  }

  BERTH_WARP void label(NodeId first, LaneMask lanes, CellId cell) const {
    CellId* labels = cell_of() + first;
    if (lanes == feasible()[chunk_of(first)]) {
      for (int lane = 0; lane < kChunkNodes; ++lane) labels[lane] = cell;
      return;
    }
    for (; lanes != 0; lanes &= lanes - 1) labels[Warp::first_lane(lanes)] = cell;
  }

  BERTH_WARP void raise(std::int32_t cell, NodeId node, Key key) const {
    Warp::raise(bounds(cell)[place_of(cell, node)], key);
    Warp::raise((*this)[cell].top, key);
  }

  BERTH_WARP void leave(NodeId node) const {
    const std::int32_t cell = cell_of()[node];
    members(cell)[place_of(cell, node)] &= ~lane_of(node);
    --(*this)[cell].nodes;
  }

  BERTH_WARP std::int32_t find_or_add(const Cell& like) {
    std::int32_t cell = Warp::find(used_, [&](std::int32_t index) {
      const Cell& other = (*this)[index];
      return other.levels == like.levels && other.chunks.begin == like.chunks.begin && other.taints == like.taints &&
             other.affinity == like.affinity && other.image_score == like.image_score;
    });
    if (cell < used_) return cell;
    cell = Warp::find(used_, [&](std::int32_t index) { return (*this)[index].nodes == 0; });
    have_overflowed_ = cell == kind_.cells;
    if (have_overflowed_) return cell;
    used_ = greater(used_, cell + 1);
    Warp::each(kind_.cell_chunks, [&](std::int32_t place) {
      bounds(cell)[place] = kInfeasible;
      members(cell)[place] = 0;
    });
    Warp::once([&] { (*this)[cell] = like; });
    return cell;
  }

  const Job& job_;
  const Kind& kind_;
  std::byte* row_;
  std::int32_t used_;
  bool have_overflowed_ = false;
};

}  // namespace berth::replay
