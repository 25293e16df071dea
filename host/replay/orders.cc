#include "host/replay/orders.h"

#include "host/encode/ids.h"

namespace berth::replay {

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
  std::vector<Run> turns = workloads_;
  for (Run& each : turns) each.workload = turn_of_workload(each.workload, seed);
  std::ranges::sort(
      turns, [](const Run& a, const Run& b) { return a.rank != b.rank ? a.rank < b.rank : a.workload < b.workload; });
  std::vector<Range> runs(turns.size());
  std::ranges::transform(turns, runs.begin(), &Run::pods);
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
