#include "host/report/queue_wait.h"

#include <fmt/format.h>

namespace berth {

using Holder = plan::QuotaShortage::Holder;

void add_queue_wait(const plan::QueueWait& wait, Page& page) {
  const std::string start =
      wait.starts_in_seconds
          ? fmt::format("It would start in {}, if every workload runs to its time limit and no other comes.",
                        describe_span(*wait.starts_in_seconds * 1000))
          : "The time limits of the running workloads give it no start.";
  page.add({fmt::format("Workload {} waits in ClusterQueue {}, behind {}. {}", wait.workload, wait.cluster_queue.text(),
                        wait.workloads_ahead > 0 ? counted(wait.workloads_ahead, "other") : "no other", start)});
  for (const plan::QuotaShortage& each : wait.shortages) {
    const std::string text = fmt::format(
        "It needs {} {} in flavor {}. The queue's quota is {}, and it can have {} now.", each.wanted.to_string(),
        each.resource.text(), each.flavor.text(), each.nominal.to_string(), each.available.to_string());
    if (each.holders.empty()) page.add({text});
    page.add(Section::listing(
        text, {"HELD BY", "CLUSTERQUEUE", "AMOUNT", "PRIORITY", "TIME LEFT"}, each.holders, [](const Holder& holder) {
          return TextRow{holder.workload, std::string(holder.cluster_queue.text()), holder.amount.to_string(),
                         fmt::to_string(holder.priority),
                         holder.seconds_left ? describe_span(*holder.seconds_left * 1000) : "no limit"};
        }));
  }
}

Json json_of_queue_wait(const plan::QueueWait& wait) {
  const auto or_null = [](std::optional<std::int64_t> seconds) { return seconds ? Json(*seconds) : Json(); };
  const auto holder = [&](const Holder& each) {
    return Json{{"workload", each.workload},
                {"clusterQueue", each.cluster_queue},
                {"amount", each.amount.to_string()},
                {"secondsLeft", or_null(each.seconds_left)}};
  };
  const auto shortage = [&](const plan::QuotaShortage& each) {
    return Json{{"flavor", each.flavor},
                {"resource", each.resource},
                {"requested", each.wanted.to_string()},
                {"available", each.available.to_string()},
                {"nominalQuota", each.nominal.to_string()},
                {"holders", json_list(each.holders, holder)}};
  };
  return {{"clusterQueue", wait.cluster_queue},
          {"workload", wait.workload},
          {"workloadsAhead", wait.workloads_ahead},
          {"startsInSeconds", or_null(wait.starts_in_seconds)},
          {"shortages", json_list(wait.shortages, shortage)}};
}

}  // namespace berth
