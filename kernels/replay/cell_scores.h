// The filter and the scores that depend on which nodes are feasible. A lane is a cell.
#pragma once

#include "kernels/replay/counts.h"

namespace berth::replay {

template <class Warp>
class CellScores {
 public:
  BERTH_WARP CellScores(const Job& job, const Kind& kind, const Counts<Warp>& counts, const Cells<Warp>& cells)
      : job_(job), kind_(kind), counts_(counts), cells_(cells) {}

  /// Sets each cell's standing and bonus.
  BERTH_WARP void write(const Scoring& scoring, std::int64_t spread_weight) const {
    each_cell([&](Cell& cell) {
      cell.standing = cell.nodes > 0 ? Standing::kSpread : Standing::kRejected;
      cell.spread_parts = 0;
    });
    for (std::int32_t term = kind_.terms.begin; term < kind_.terms.end; ++term) filter(term);
    const bool is_spread = !kind_.terms.empty() && job_.terms[kind_.terms.end - 1].role == Term::Role::kSoftSpread;
    const RawBounds spread = is_spread ? add_spread_parts() : RawBounds{};
    const Shape& shape = job_.tables.shapes[kind_.shape];
    const std::int32_t taints = shape.taints.empty() ? 0 : most_of(&Cell::taints);
    const std::int32_t affinity = shape.affinity.empty() ? 0 : most_of(&Cell::affinity);
    each_cell([&](Cell& cell) {
      if (cell.standing == Standing::kRejected) return;
      std::int64_t points = scoring.taint_weight * taint_score<ScalarMath>(cell.taints, taints) +
                            scoring.affinity_weight * affinity_score<ScalarMath>(cell.affinity, affinity) +
                            std::int64_t{scoring.image_weight} * cell.image_score;
      if (is_spread && cell.standing == Standing::kSpread)
        points += spread_weight * spread_score(cell.spread_raw, spread);
      cell.bonus = key_points(points);
    });
  }

 private:
  using Standing = Cell::Standing;

  template <class Visit>
  BERTH_WARP void each_cell(const Visit& visit) const {
    Warp::each(cells_.size(), [&](std::int32_t cell) { visit(cells_[cell]); });
  }

  BERTH_WARP bool is_labelled(const Term& term, const Cell& cell) const {
    return job_.domain(term, cell.chunks.begin) != kUnlabelledChunk;
  }

  BERTH_WARP std::int32_t most_of(std::int32_t Cell::*raw) const {
    return Warp::max(cells_.size(), [&](std::int32_t cell) {
      return cells_[cell].standing != Standing::kRejected ? cells_[cell].*raw : 0;
    });
  }

  BERTH_WARP void filter(std::int32_t index) const {
    const Term& term = job_.terms[index];
    if (term.role == Term::Role::kHardSpread) {
      const std::int64_t baseline = counts_.baseline(index);
      each_cell([&](Cell& cell) {
        if (!is_labelled(term, cell) ||
            spread_skew(counts_.reading(term, cell), term.matches_self, baseline) > term.max_skew)
          cell.standing = Standing::kRejected;
      });
    } else if (term.role == Term::Role::kExcludesDomain) {
      each_cell([&](Cell& cell) {
        if (is_labelled(term, cell) && counts_.reading(term, cell) > 0) cell.standing = Standing::kRejected;
      });
    } else if (term.role == Term::Role::kSoftSpread && !kind_.is_lenient) {
      each_cell([&](Cell& cell) {
        if (cell.standing == Standing::kSpread && !is_labelled(term, cell)) cell.standing = Standing::kNotSpread;
      });
    }
  }

  BERTH_WARP std::int32_t feasible_domains(const Term& term) const {
    if (term.is_by_node()) {
      return Warp::sum(cells_.size(), [&](std::int32_t cell) {
        return cells_[cell].standing == Standing::kSpread ? cells_[cell].nodes : 0;
      });
    }
    std::int32_t domains = 0;
    for (DomainId first = 0; first < term.counts.size(); first += kChunkNodes) {
      domains += Warp::count_lanes(Warp::or_of(cells_.size(), [&](std::int32_t cell) {
        const auto bit = static_cast<std::uint32_t>(greater(job_.domain(term, cells_[cell].chunks.begin), 0) - first);
        return cells_[cell].standing == Standing::kSpread && bit < kChunkNodes ? 1U << bit : 0U;
      }));
    }
    return domains;
  }

  BERTH_WARP RawBounds add_spread_parts() const {
    for (const Term& term : slice(job_.terms, kind_.terms)) {
      if (term.role != Term::Role::kSoftSpread) continue;
      const double weight = job_.domain_weights[feasible_domains(term)];
      each_cell([&](Cell& cell) {
        if (is_labelled(term, cell))
          cell.spread_parts += spread_part(counts_.reading(term, cell), weight, term.max_skew);
      });
    }
    each_cell([&](Cell& cell) { cell.spread_raw = spread_raw_score(cell.spread_parts); });
    const std::int64_t most = Warp::max(cells_.size(), [&](std::int32_t cell) {
      return cells_[cell].standing == Standing::kSpread ? cells_[cell].spread_raw : 0;
    });
    const std::int64_t range = Warp::max(cells_.size(), [&](std::int32_t cell) {
      return cells_[cell].standing == Standing::kSpread ? most - cells_[cell].spread_raw : 0;
    });
    return {most - range, most};
  }

  const Job& job_;
  const Kind& kind_;
  const Counts<Warp>& counts_;
  const Cells<Warp>& cells_;
};

}  // namespace berth::replay
