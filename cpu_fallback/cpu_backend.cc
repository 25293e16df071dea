#include "cpu_fallback/cpu_backend.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "cpu_fallback/kernel_set.h"
#include "kernels/aligned.h"

namespace berth {
namespace {

const KernelSet& kernels_for([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::kAvx512) return avx512_kernels();
  if (set == InstructionSet::kAvx2) return avx2_kernels();
#endif
  return portable_kernels();
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const KernelSet& kernels) : kernels_(kernels) {}

  std::string_view name() const override { return "cpu"; }
  bool runs_on_host() const override { return true; }

  /// Enough for each thread to repay waking it, and few enough that a shortlist seldom runs out.
  std::int32_t batch_pods() const override { return std::clamp(16 * tbb::this_task_arena::max_concurrency(), 16, 64); }

  void match(const Tables& tables, const TableChanges& /*changes*/, const Batch& batch) override {
    const std::size_t rows_end = batch.rows.size();
    const std::size_t counts_end = rows_end + batch.counts.size();
    tbb::parallel_for(std::size_t{0}, counts_end + batch.shortlists.size(), [&](std::size_t job) {
      if (job < rows_end) {
        kernels_.host.row(tables, batch.rows[job]);
      } else if (job < counts_end) {
        count(tables, batch.counts[job - rows_end]);
      } else {
        kernels_.host.shortlist(tables, batch.shortlists[job - counts_end]);
      }
    });
  }

  std::int32_t replays_at_once() const override { return tbb::this_task_arena::max_concurrency(); }

  void replay(const replay::Job& job, std::span<replay::Totals> totals) override {
    tbb::parallel_for(
        std::size_t{0}, totals.size(),
        [&](std::size_t index) {
          AlignedVector<std::byte>& memory = replay_memory_.local();
          memory.reserve(job.layout.bytes);  // Most of it is never touched, so it is not cleared.
          totals[index] = kernels_.replay(job, job.variants[index], memory.data());
        },
        tbb::simple_partitioner());
  }

 private:
  void count(const Tables& tables, const CountJob& job) const {
    kernels_.host.evaluate(tables, job.included, job.included_mask);

    for (const auto& [arrivals, weight] : job.sources) {
      for (const Arrival arrival : arrivals) {
        job.counts[job.domain_of[arrival.node]] += count_change(arrival, job.included_mask, weight);
      }
    }
  }

  const KernelSet& kernels_;
  tbb::enumerable_thread_specific<AlignedVector<std::byte>> replay_memory_;
};

}  // namespace

std::string_view name_of(InstructionSet set) {
  return set == InstructionSet::kAvx512 ? "avx512" : set == InstructionSet::kAvx2 ? "avx2" : "portable";
}

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets{InstructionSet::kPortable};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) return sets;
  sets.push_back(InstructionSet::kAvx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    sets.push_back(InstructionSet::kAvx512);
  }
#endif
  return sets;
}

const HostKernels& host_kernels(InstructionSet set) { return kernels_for(set).host; }

std::unique_ptr<Backend> make_cpu_backend(InstructionSet set) { return std::make_unique<CpuBackend>(kernels_for(set)); }

}  // namespace berth
