#include "host/solver/solver.h"

#include "host/base/prefetch.h"
#include "host/base/stopwatch.h"
#include "host/solver/place_in_order.h"
#include "host/solver/reserve.h"

namespace berth {
namespace {

std::int32_t rows_within_budget(const Tables& tables) {
  constexpr std::int64_t kBudgetBytes = std::int64_t{256} << 20;
  constexpr std::int64_t kBytesPerNode = 24;
  constexpr std::int64_t kFewest = 32;
  constexpr std::int64_t kMost = 1024;
  return static_cast<std::int32_t>(std::clamp(kBudgetBytes / (kBytesPerNode * tables.padded_nodes()), kFewest, kMost));
}

}  // namespace

Reserve Solver::reserve_for(std::span<const Pod* const> pods, const EncodedQueue& queue, ClusterState& state,
                            bool is_in_order) const {
  const Batcher::Options batching{
      backend_, state.derived<BackendCursor>(), options_.batch_pods > 0 ? options_.batch_pods : backend_.batch_pods(),
      options_.most_rows > 0 ? options_.most_rows : rows_within_budget(queue.tables()), is_in_order};
  return {pods, queue, state, config_, host_, options_, batching};
}

std::vector<Decision> Solver::place(std::span<const Pod* const> pods, ClusterState& state,
                                    std::span<const Pod* const> bystanders) {
  constexpr std::int32_t kPodsBetweenReports = 64;
  constexpr std::int32_t kLead = 4;
  state.prepare();
  GangOrder order(pods, state.gangs());
  order.pods.insert(order.pods.end(), bystanders.begin(), bystanders.end());
  const EncodedQueue queue(order.pods, state, config_, {next_id(bystanders), options_.on_totals != nullptr});
  Reserve reserve = reserve_for(order.pods, queue, state, true);

  Stopwatch stopwatch;
  std::vector<Decision> decisions = place_in_order(order, queue.size(), config_, reserve, [&](std::int32_t position) {
    if (position + kLead < queue.size()) prefetch(&order.pods[position + kLead]->is_ordered);
    if (position % kPodsBetweenReports == 0 && options_.on_progress)
      options_.on_progress(static_cast<double>(position) / queue.size());
  });
  seconds_.match += reserve.seconds_matching();
  seconds_.reserve += stopwatch.lap() - reserve.seconds_matching();
  return decisions;
}

}  // namespace berth
