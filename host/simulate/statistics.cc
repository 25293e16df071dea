#include "host/simulate/statistics.h"

#include <bit>
#include <cmath>

namespace berth::simulate {
namespace {

constexpr std::size_t kSteps = 200;
constexpr double kMilliseconds = 1000;

constexpr Measure kInGpus{"GPUs", [](const Size& size) { return static_cast<double>(size.gpus); }};
constexpr Measure kInCpus{"cpus", [](const Size& size) { return static_cast<double>(size.millicores) / 1000; }};
constexpr Measure kInBytes{"memory", [](const Size& size) { return static_cast<double>(size.memory_bytes); }};

class Steps {
 public:
  explicit Steps(const Simulation& simulation)
      : begin_(simulation.begin), end_(std::max(simulation.end, simulation.begin + 1)) {}

  double length() const { return static_cast<double>(end_ - begin_) / kSteps; }

  /// Adds an amount that is there for a stretch of time.
  void add(Statistics::Series& series, std::int64_t from, std::int64_t to, double amount) const {
    series.resize(kSteps);
    const double last = position_of(to);
    for (double at = position_of(from); at < last; at = std::floor(at) + 1)
      series[static_cast<std::size_t>(at)] += amount * (std::min(std::floor(at) + 1, last) - at);
  }

 private:
  double position_of(std::int64_t time) const {
    return std::min<double>(static_cast<double>(std::clamp(time, begin_, end_) - begin_) / length(), kSteps);
  }

  std::int64_t begin_;
  std::int64_t end_;
};

}  // namespace

void WaitStatistics::add(std::int64_t milliseconds) {
  ++jobs;
  sum += static_cast<double>(milliseconds) / kMilliseconds;
  max = std::max(max, static_cast<double>(milliseconds) / kMilliseconds);
}

WaitStatistics total_waits(const Simulation& simulation) {
  WaitStatistics waits;
  for (std::size_t index = 0; index < simulation.jobs.size(); ++index) {
    if (const std::int64_t started = simulation.outcomes[index].started; started != kNever)
      waits.add(started - simulation.jobs[index].submitted);
  }
  return waits;
}

Statistics sum_up(const Simulation& simulation) {
  const bool has_gpus = std::ranges::any_of(simulation.jobs, [](const TraceJob& each) { return each.size.gpus > 0; });
  const Steps steps(simulation);
  Statistics all{.measure = has_gpus ? kInGpus : kInCpus,
                 .waits = total_waits(simulation),
                 .step = steps.length() / kMilliseconds};
  const auto add_run = [&](const Run& run) {
    steps.add(all.use_by_queue[run.queue], run.begin, run.end, all.measure.of(run.size));
    for (const Measure& each : {kInGpus, kInCpus, kInBytes}) {
      if (each.of(run.size) > 0 && each.of(simulation.capacity) > 0)
        steps.add(all.percent_used[each.unit], run.begin, run.end,
                  100 * each.of(run.size) / each.of(simulation.capacity));
    }
  };
  std::ranges::for_each(simulation.other_runs, add_run);
  for (std::size_t index = 0; index < simulation.jobs.size(); ++index) {
    const TraceJob& job = simulation.jobs[index];
    const JobOutcome& outcome = simulation.outcomes[index];
    if (outcome.started == kNever) continue;
    add_run({job.queue, job.size, outcome.started, outcome.ended});
    steps.add(all.backlog_by_queue[job.queue], job.submitted, outcome.started, 1);
    const auto units = static_cast<std::uint64_t>(std::ceil(all.measure.of(job.size)));
    const auto size = static_cast<std::int64_t>(units > 0 ? std::bit_ceil(units) : 0);
    for (WaitStatistics* each :
         {&all.waits_by_queue[job.queue], &all.waits_by_size[size], &all.waits_by_queue_and_size[job.queue][size]})
      each->add(outcome.started - job.submitted);
  }
  return all;
}

}  // namespace berth::simulate
