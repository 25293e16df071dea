#include "host/report/simulation.h"

#include <fmt/format.h>

#include <cmath>

#include "host/report/placements.h"
#include "host/simulate/statistics.h"

namespace berth {
namespace {

using simulate::JobOutcome;
using simulate::Simulation;
using simulate::Statistics;
using simulate::TraceJob;
using simulate::WaitStatistics;

std::string seconds_of(std::int64_t milliseconds, std::string_view never) {
  if (milliseconds == kNever) return std::string(never);
  return milliseconds % 1000 == 0 ? fmt::to_string(milliseconds / 1000)
                                  : fmt::format("{}.{:03}", milliseconds / 1000, milliseconds % 1000);
}

std::string describe_seconds(double seconds) { return describe_span(std::llround(seconds * 1000)); }

std::string name_of_queue(Symbol queue) { return queue.empty() ? "<none>" : std::string(queue.text()); }

template <class Key, class Name>
Section waits_by(std::string heading, const std::map<Key, WaitStatistics>& waits, Name name_of) {
  return Section::listing("", {std::move(heading), "JOBS", "MEAN WAIT", "LONGEST WAIT"},
                          std::vector<std::pair<Key, WaitStatistics>>(waits.begin(), waits.end()),
                          [=](const auto& each) {
                            return TextRow{name_of(each.first), fmt::to_string(each.second.jobs),
                                           describe_seconds(each.second.mean()), describe_seconds(each.second.max)};
                          });
}

/// The greatest few, and the rest together.
std::vector<Chart::Line> lines_of(const std::map<Symbol, Statistics::Series>& by_queue) {
  constexpr std::size_t kMostLines = 8;
  std::vector<Chart::Line> lines;
  lines.reserve(by_queue.size());
  for (const auto& [queue, series] : by_queue) lines.push_back({name_of_queue(queue), series});
  if (lines.size() <= kMostLines) return lines;
  std::ranges::stable_sort(lines, std::greater{},
                           [](const Chart::Line& each) { return std::ranges::max(each.values); });
  Chart::Line& rest = lines[kMostLines - 1];
  rest.name = counted(lines.size() - kMostLines + 1, "other queue");
  for (const Chart::Line& each : std::span(lines).subspan(kMostLines))
    std::ranges::transform(rest.values, each.values, rest.values.begin(), std::plus{});
  lines.resize(kMostLines);
  return lines;
}

Chart chart_of_waits(const Statistics& statistics) {
  constexpr std::size_t kMostLines = 8;
  Chart chart{fmt::format("Mean wait in minutes, by queue and by a job's {}", statistics.measure.unit), {}, {}, true};
  for (const auto& [size, waits] : statistics.waits_by_size) chart.steps.push_back(fmt::format("up to {}", size));
  for (const auto& [queue, by_size] : statistics.waits_by_queue_and_size) {
    Chart::Line& line = chart.lines.emplace_back(Chart::Line{name_of_queue(queue)});
    for (const auto& [size, waits] : statistics.waits_by_size)
      line.values.push_back(by_size.contains(size) ? by_size.at(size).mean() / 60 : 0);
  }
  std::ranges::stable_sort(chart.lines, std::greater{},
                           [](const Chart::Line& each) { return std::ranges::max(each.values); });
  chart.lines.resize(std::min(chart.lines.size(), kMostLines));
  return chart;
}

std::vector<Chart> charts_of(const Statistics& statistics) {
  if (statistics.waits.jobs == 0) return {};
  std::vector<std::string> times;
  while (times.size() < statistics.use_by_queue.begin()->second.size())
    times.push_back(describe_seconds(statistics.step * static_cast<double>(times.size())));
  Chart use{"Percent of the cluster that jobs use", times};
  for (const auto& [resource, series] : statistics.percent_used) use.lines.push_back({std::string(resource), series});
  return {use,
          {fmt::format("Use by queue, in {}", statistics.measure.unit), times, lines_of(statistics.use_by_queue)},
          {"Waiting jobs by queue", times, lines_of(statistics.backlog_by_queue)},
          chart_of_waits(statistics)};
}

std::string headline_of_simulation(const Simulation& simulation, const WaitStatistics& waits, std::size_t never) {
  if (simulation.jobs.empty()) return "No jobs are waiting, and there is no trace.";
  std::int64_t evictions = 0;
  for (const JobOutcome& each : simulation.outcomes) evictions += each.evictions;
  return fmt::format("Started {} of {} in {}. They wait {} on average, and {} at most.{}{}", waits.jobs,
                     counted(simulation.jobs.size(), "job"),
                     describe_seconds(static_cast<double>(simulation.end - simulation.begin) / 1000),
                     describe_seconds(waits.mean()), describe_seconds(waits.max),
                     evictions > 0 ? fmt::format(" That takes {}.", counted(evictions, "eviction")) : "",
                     never > 0 ? fmt::format(" {} never start{}.", never, never == 1 ? "s" : "") : "");
}

Section list_jobs(const Simulation& simulation) {
  return {"",
          {"JOB", "QUEUE", "SUBMITTED", "STARTED", "ENDED", "EVICTIONS"},
          simulation.jobs.size(),
          [&](std::size_t index) {
            const TraceJob& job = simulation.jobs[index];
            const JobOutcome& outcome = simulation.outcomes[index];
            return TextRow{job.name,
                           name_of_queue(job.queue),
                           seconds_of(job.submitted, ""),
                           seconds_of(outcome.started, "never"),
                           seconds_of(outcome.ended, "never"),
                           fmt::to_string(outcome.evictions)};
          }};
}

Page page_of_simulation(const Simulation& simulation, const plan::PlayResult& others, bool is_wide) {
  const Statistics statistics = simulate::sum_up(simulation);
  std::vector<std::size_t> never;
  for (std::size_t index = 0; index < simulation.jobs.size(); ++index) {
    if (simulation.outcomes[index].failure) never.push_back(index);
  }
  Page page{headline_of_simulation(simulation, statistics.waits, never.size())};
  page.add(Section::listing("These never start:", {"JOB", "QUEUE", "WHY"}, std::move(never), [&](std::size_t index) {
    return TextRow{simulation.jobs[index].name, name_of_queue(simulation.jobs[index].queue),
                   std::string(simulation.outcomes[index].failure->cause())};
  }));
  page.add(waits_by("QUEUE", statistics.waits_by_queue, name_of_queue));
  page.add(waits_by("SIZE", statistics.waits_by_size, [unit = statistics.measure.unit](std::int64_t size) {
    return fmt::format("{} up to {}", unit, size);
  }));
  if (is_wide) page.add(list_jobs(simulation));
  if (!describe_setbacks(others).empty())
    page.add({"Of the pending pods that are no jobs:" + describe_setbacks(others)});
  add_setbacks(others, page);
  page.charts = charts_of(statistics);
  return page;
}

void append_job(std::string& json, const TraceJob& job, const JobOutcome& outcome) {
  append_json_string(json.append(R"({"name":)"), job.name);
  json.append(R"(,"submitted":)").append(seconds_of(job.submitted, ""));
  json.append(R"(,"started":)").append(seconds_of(outcome.started, "null"));
  json.append(R"(,"ended":)").append(seconds_of(outcome.ended, "null"));
  if (!job.queue.empty()) append_json_string(json.append(R"(,"queue":)"), job.queue.text());
  if (outcome.evictions > 0) json += fmt::format(R"(,"evictions":{})", outcome.evictions);
  if (outcome.failure) append_failure(json, *outcome.failure);
  json += '}';
}

Json json_of_seconds(double seconds) {
  const double rounded = std::round(seconds * 1000) / 1000;
  return rounded == std::floor(rounded) && rounded < 0x1p62 ? Json(static_cast<std::int64_t>(rounded)) : Json(rounded);
}

}  // namespace

Answer answer_simulation(const Simulation& simulation, const plan::PlayResult& others) {
  const bool all_start =
      std::ranges::none_of(simulation.outcomes, [](const JobOutcome& each) { return each.failure != nullptr; });
  return {
      .is_good = all_start && others.all_fits(),
      .played = others,
      .page = [&](bool is_wide) { return page_of_simulation(simulation, others, is_wide); },
      .json =
          [&] {
            const WaitStatistics waits = simulate::total_waits(simulation);
            return Json{
                {"waitSeconds",
                 {{"sum", json_of_seconds(waits.sum)}, {"mean", waits.mean()}, {"max", json_of_seconds(waits.max)}}}};
          },
      .long_list = LongList{"jobs", simulation.jobs.size(), [&](std::string& json, std::size_t index) {
                              append_job(json, simulation.jobs[index], simulation.outcomes[index]);
                            }}};
}

}  // namespace berth
