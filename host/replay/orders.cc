#include "host/replay/orders.h"

#include <bit>
#include <numeric>

#include "host/encode/ids.h"

namespace berth::replay {
namespace {

struct Turn {
  std::uint64_t turn;
  Range pods;
};

/// Turns are spread evenly, so their first bits nearly sort them, several times faster than comparisons would.
std::vector<Turn> in_order(std::span<const Turn> turns) {
  const int bits = std::bit_width(turns.size());
  const auto bucket_of = [bits](const Turn& each) { return each.turn >> (64 - bits); };
  std::vector<std::uint32_t> ends((std::size_t{1} << bits) + 1);
  for (const Turn& each : turns) ++ends[bucket_of(each) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Turn> sorted(turns.size());
  for (const Turn& each : turns) sorted[ends[bucket_of(each)]++] = each;
  for (std::size_t next = 1; next < sorted.size(); ++next) {
    for (std::size_t at = next; at > 0 && sorted[at].turn < sorted[at - 1].turn; --at)
      std::swap(sorted[at], sorted[at - 1]);
  }
  return sorted;
}

}  // namespace

Orders::Orders(std::span<const Pod* const> queue, std::vector<KindId>& kinds) : pods_(next_id(queue)) {
  const auto rank_of = [&](std::int32_t at) { return std::pair(queue[at]->entry, queue[at]->pod_template->priority); };
  std::vector<std::tuple<std::int32_t, std::uint64_t, std::int32_t>> by_workload;
  for (std::int32_t position = 0, rank = 0; position < pods_; ++position) {
    if (position > 0 && rank_of(position) != rank_of(position - 1)) ++rank;
    by_workload.emplace_back(rank, hash_workload(*queue[position]), position);
  }
  std::ranges::sort(by_workload);
  kinds.reserve(2 * kinds.size());
  for (const auto& [rank, workload, position] : by_workload) {
    if (workloads_.empty() || workloads_.back().rank != rank || workloads_.back().workload != workload)
      workloads_.push_back({rank, workload, {next_id(kinds), next_id(kinds)}});
    kinds.push_back(kinds[position]);
    ++workloads_.back().pods.end;
  }
}

std::vector<Range> Orders::runs(std::uint64_t seed) const {
  if (seed == 0) return {{0, pods_}};
  std::vector<Range> runs;
  runs.reserve(workloads_.size());
  for (auto first = workloads_.begin(); first != workloads_.end();) {
    const auto end = std::ranges::upper_bound(first, workloads_.end(), first->rank, {}, &Run::rank);
    std::vector<Turn> turns;
    for (; first != end; ++first) turns.push_back({turn_of_workload(first->workload, seed), first->pods});
    for (const Turn& each : in_order(turns)) runs.push_back(each.pods);
  }
  return runs;
}

std::int32_t most_kinds_under_way(std::span<const Range> runs, std::span<const KindId> pods,
                                  std::span<const Kind> kinds) {
  std::vector<std::int32_t> seen(kinds.size());
  std::int32_t now = 0;
  std::int32_t most = 0;
  for (const Range run : runs) {
    for (const KindId kind : slice(pods, run)) {
      if (seen[kind]++ == 0) most = std::max(most, ++now);
      if (seen[kind] == kinds[kind].pods) --now;
    }
  }
  return most;
}

}  // namespace berth::replay
