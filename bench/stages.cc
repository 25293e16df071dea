// Times each stage by itself on one cluster: berth_stages [Google Benchmark's flags] FILE
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <filesystem>

#include "cpu_fallback/cpu_backend.h"
#include "host/manifest/load.h"
#include "host/reference/evaluator.h"
#include "host/solver/encoded_queue.h"
#include "host/solver/solver.h"
#include "kernels/cuda/cuda_backend.h"

namespace berth {
namespace {

struct Input {
  std::string path;
  Cluster cluster = load_cluster({{path}}).cluster;
  std::vector<const Pod*> queue = cluster.queue();
  SchedulerConfig config;
};

void count_bytes(benchmark::State& timer, const Input& input) {
  timer.SetBytesProcessed(timer.iterations() * static_cast<std::int64_t>(std::filesystem::file_size(input.path)));
}

void count_pods(benchmark::State& timer, std::size_t pods) {
  timer.SetItemsProcessed(timer.iterations() * static_cast<std::int64_t>(pods));
}

/// The floor for loading: read the file and parse it on one thread, and decode nothing.
void bare_simdjson(benchmark::State& timer, const Input& input) {
  while (timer.KeepRunning()) {
    simdjson::dom::parser parser;
    if (const auto error = parser.load(input.path).error()) timer.SkipWithError(simdjson::error_message(error));
  }
  count_bytes(timer, input);
}

void load(benchmark::State& timer, const Input& input) {
  while (timer.KeepRunning()) {
    std::optional<Loaded> loaded = load_cluster({{input.path}});
    timer.PauseTiming();  // berth leaves the freeing to the end of the process.
    loaded.reset();
    timer.ResumeTiming();
  }
  count_bytes(timer, input);
}

void encode_cluster(benchmark::State& timer, const Input& input) {
  while (timer.KeepRunning()) ClusterState(input.cluster).prepare();
  count_pods(timer, input.cluster.pods.size() - input.queue.size());
}

void encode_queue(benchmark::State& timer, const Input& input) {
  ClusterState state(input.cluster);
  state.prepare();
  while (timer.KeepRunning()) benchmark::DoNotOptimize(EncodedQueue(input.queue, state, input.config));
  count_pods(timer, input.queue.size());
}

/// The plain evaluator is slow, so it checks only the first decisions.
bool is_right(std::span<const Decision> decisions, const Input& input) {
  reference::Evaluator evaluator(input.cluster, input.config);
  return std::ranges::all_of(decisions.first(std::min<std::size_t>(decisions.size(), 20)),
                             [&](const Decision& each) { return evaluator.next().decision.node == each.node; });
}

void solver_stage(benchmark::State& timer, const Input& input, Backend& backend, InstructionSet set,
                  double StageSeconds::*stage) {
  std::vector<Decision> decisions;
  while (timer.KeepRunning()) {
    ClusterState state(input.cluster);
    Solver solver(input.config, backend, host_kernels(set));
    decisions = solver.place(input.queue, state);
    timer.SetIterationTime(solver.seconds().*stage);
  }
  if (!is_right(decisions, input)) timer.SkipWithError("the plain evaluator disagrees");
  count_pods(timer, input.queue.size());
}

void add_solver_stages(const Input& input, std::string_view name, const std::shared_ptr<Backend>& backend,
                       InstructionSet set) {
  for (const auto& [label, stage] : {std::pair{"match", &StageSeconds::match}, {"reserve", &StageSeconds::reserve}}) {
    const auto run = [&input, backend, set, stage = stage](benchmark::State& timer) {
      solver_stage(timer, input, *backend, set, stage);
    };
    // A stage may be a sliver of the solve that it runs in, so time cannot set the count.
    benchmark::RegisterBenchmark(fmt::format("{}/{}", label, name).c_str(), run)->UseManualTime()->Iterations(3);
  }
}

void run_all(const Input& input) {
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  for (const auto& [name, stage] : {std::pair{"bare_simdjson", &bare_simdjson},
                                    {"load", &load},
                                    {"encode_cluster", &encode_cluster},
                                    {"encode_queue", &encode_queue}}) {
    benchmark::RegisterBenchmark(name, stage, std::cref(input))->UseRealTime();
  }
  const std::vector<InstructionSet> sets = supported_instruction_sets();
  for (const InstructionSet set : sets) add_solver_stages(input, name_of(set), make_cpu_backend(set), set);
  try {
    add_solver_stages(input, "cuda", make_cuda_backend(), sets.back());
  } catch (const BackendError& error) {
    fmt::print(stderr, "without the CUDA backend: {}\n", error.what());
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace berth

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    if (argc != 2) throw std::invalid_argument("usage: berth_stages [--benchmark_...] CLUSTER.json");
    berth::run_all({argv[1]});
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
