#include "host/solver/solver.h"

#include "host/model/stopwatch.h"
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

std::vector<Decision> Solver::place(std::span<const Pod* const> pods, ClusterState& state) {
  state.prepare();
  const EncodedQueue queue(pods, state, config_);
  Reserve reserve(state, queue, config_, host_);
  Batcher batcher(reserve.context(), backend_, options_.batch_pods > 0 ? options_.batch_pods : backend_.batch_pods(),
                  options_.most_rows > 0 ? options_.most_rows : rows_within_budget(queue.tables()));
  std::vector<Decision> decisions;
  decisions.reserve(pods.size());
  Stopwatch stopwatch;
  for (std::int32_t position = 0; position < queue.size();) {
    const std::span<const Source> sources = batcher.match_from(position);
    seconds_.match += stopwatch.lap();

    reserve.begin_batch();
    for (const Source& source : sources) {
      decisions.push_back(reserve.decide(*pods[position], queue[position], source));
      ++position;
    }
    if (options_.on_progress) options_.on_progress(static_cast<double>(position) / queue.size());
    seconds_.reserve += stopwatch.lap();
  }
  return decisions;
}

}  // namespace berth
