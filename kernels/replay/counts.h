#pragma once

#include "kernels/replay/cells.h"
#include "kernels/replay/placements.h"

namespace berth::replay {

/// A row's count of other pods, for each of its kind's terms.
template <class Warp>
class Counts {
 public:
  BERTH_WARP Counts(const Placements<Warp>& placements, const Kind& kind, std::byte* row)
      : placements_(placements), job_(placements.job), kind_(kind), row_(row) {}

  /// Counts the running pods. The cells must be new.
  BERTH_WARP void start(Cells<Warp>& cells) const {
    for (std::int32_t term = kind_.terms.begin; term < kind_.terms.end; ++term) clear(term);
    Warp::each(kind_.sources.size(), [&](std::int32_t source) { log_read()[source] = 0; });
    for (const Source source : slice(job_.sources, kind_.sources))
      count(source.term, slice(job_.running, job_.counters[source.counter].running), cells);
  }

  /// Counts the pods that have been placed since.
  BERTH_WARP void catch_up(Cells<Warp>& cells) const {
    for (std::int32_t index = 0; index < kind_.sources.size(); ++index) {
      const Source source = job_.sources[kind_.sources.begin + index];
      const std::span<const NodeId> log = placements_.log(source.counter);
      count(source.term, log.subspan(log_read()[index]), cells);
      Warp::once([&] { log_read()[index] = static_cast<std::int32_t>(log.size()); });
    }
  }

  /// The term's count for the cell's nodes, which must have its label.
  BERTH_WARP std::int64_t reading(const Term& term, const Cell& cell) const {
    if (term.is_by_node()) return static_cast<std::uint32_t>(cell.levels >> term.level_shift);
    const std::int32_t count = counts(term)[job_.domain(term, cell.chunks.begin)];
    return count != kNoDomain ? count : 0;
  }

  BERTH_WARP std::int64_t baseline(std::int32_t term) const {
    return spread_baseline(least(term).count, least(term).domains, job_.terms[term].min_domains);
  }

 private:
  /// The count of a domain that has no included node, and so does not hold down the least.
  static constexpr std::int32_t kNoDomain = INT32_MAX;

  BERTH_WARP std::int32_t* log_read() const { return job_.layout.log_read.in(row_); }
  BERTH_WARP std::int32_t* counts(const Term& term) const { return job_.layout.counts.in(row_) + term.counts.begin; }
  BERTH_WARP LeastCount& least(std::int32_t term) const { return job_.layout.least.in(row_)[term - kind_.terms.begin]; }

  BERTH_WARP LaneMask included(const Term& term, ChunkId chunk) const {
    return lanes_in(job_.mask(term.included), chunk) & lanes_in(placements_.present(), chunk);
  }

  /// Nodes without the label share the domain of the empty value.
  BERTH_WARP DomainId domain_of(const Term& term, NodeId node) const {
    return term.is_by_node() ? node : greater(job_.domain(term, chunk_of(node)), 0);
  }

  BERTH_WARP void clear(std::int32_t index) const {
    const Term& term = job_.terms[index];
    const bool is_hard = term.role == Term::Role::kHardSpread;
    Warp::each(term.counts.size(), [&](DomainId domain) {
      const bool exists = !is_hard || (term.is_by_node() && (included(term, chunk_of(domain)) & lane_of(domain)) != 0);
      counts(term)[domain] = exists ? 0 : kNoDomain;
    });
    if (!is_hard) return;
    // Lanes that meet in one domain write the same value.
    Warp::each(term.is_by_node() ? 0 : job_.chunks(), [&](ChunkId chunk) {
      if (included(term, chunk) != 0) counts(term)[job_.domain(term, chunk)] = 0;
    });
    const std::int32_t domains =
        Warp::sum(term.counts.size(), [&](DomainId domain) { return counts(term)[domain] == 0 ? 1 : 0; });
    Warp::once([&] { least(index) = {0, domains, domains}; });
  }

  BERTH_WARP void count(std::int32_t index, std::span<const NodeId> arrivals, Cells<Warp>& cells) const {
    const Term& term = job_.terms[index];
    for (const NodeId node : arrivals) {
      if ((included(term, chunk_of(node)) & lane_of(node)) == 0 || cells.have_overflowed()) continue;
      if (term.role == Term::Role::kExcludesNode && cells.is_feasible(node)) cells.remove(node);
      if (term.is_by_node() && cells.is_feasible(node)) cells.move(node, std::uint64_t{1} << term.level_shift);
      if (term.counts.empty()) continue;
      std::int32_t& in_domain = counts(term)[domain_of(term, node)];
      const bool had_least = term.role == Term::Role::kHardSpread && in_domain == least(index).count;
      Warp::once([&] { ++in_domain; });
      if (had_least) leave_least(index);
    }
  }

  /// The least count rises only after every domain has gained a pod, so counting them anew costs little.
  BERTH_WARP void leave_least(std::int32_t index) const {
    const Term& term = job_.terms[index];
    LeastCount next = least(index);
    if (--next.domains_with_it == 0) {
      ++next.count;
      next.domains_with_it =
          Warp::sum(term.counts.size(), [&](DomainId domain) { return counts(term)[domain] == next.count ? 1 : 0; });
    }
    Warp::once([&] { least(index) = next; });
  }

  const Placements<Warp>& placements_;
  const Job& job_;
  const Kind& kind_;
  std::byte* row_;
};

}  // namespace berth::replay
