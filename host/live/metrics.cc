#include "host/live/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <cmath>
#include <map>
#include <utility>

namespace berth::live {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Histogram;

Histogram::BucketBoundaries doubling(double first, int count) {
  Histogram::BucketBoundaries bounds(count);
  for (int index = 0; index < count; ++index) bounds[index] = std::ldexp(first, index);
  return bounds;
}

}  // namespace

struct Metrics::Families {
  template <class T>
  Family<T>& add(const std::string& name, const std::string& help) {
    return prometheus::detail::Builder<T>().Name(name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  const Histogram::BucketBoundaries attempt_buckets = doubling(0.001, 15);
  const Histogram::BucketBoundaries pod_buckets = doubling(0.01, 20);

  Family<Counter>& attempts =
      add<Counter>("scheduler_schedule_attempts_total", "Attempts to schedule a pod, by result.");
  Family<Histogram>& attempt_seconds =
      add<Histogram>("scheduler_scheduling_attempt_duration_seconds", "Time for one attempt, with its binding.");
  Family<Histogram>& pod_seconds =
      add<Histogram>("scheduler_pod_scheduling_sli_duration_seconds", "Time from entering the queue to being bound.");
  Histogram& pod_attempts =
      add<Histogram>("scheduler_pod_scheduling_attempts", "Attempts that a bound pod needed.").Add({}, doubling(1, 5));
  Histogram& victims =
      add<Histogram>("scheduler_preemption_victims", "Victims of one preemption.").Add({}, doubling(1, 7));
  Family<Gauge>& waiting = add<Gauge>("scheduler_pending_pods", "Pods in each queue.");
  Family<Gauge>& leading = add<Gauge>("leader_election_master_status", "1 while this replica holds the Lease.");

  Histogram& first_binding = add<Histogram>("berth_first_binding_delay_seconds",
                                            "From a pod's watch event to sending its Binding, at its first attempt.")
                                 .Add({}, doubling(0.005 / 32, 18));
  Histogram& batch_seconds =
      add<Histogram>("berth_batch_duration_seconds", "Time to decide for one batch.").Add({}, doubling(0.0001, 16));
  Histogram& batch_pods = add<Histogram>("berth_batch_pods", "Pods in one batch.").Add({}, doubling(1, 12));
  Family<Counter>& writes = add<Counter>("berth_writes_total", "Writes, by status. Code 0 means that no reply came.");
  Gauge& stuck_gangs =
      add<Gauge>("berth_stuck_gangs", "Gangs that are half bound, and that berth may not release.").Add({});
  Counter& recalls =
      add<Counter>("berth_recalled_decisions_total", "Decisions taken back before they were bound.").Add({});
  Counter& dropped_events =
      add<Counter>("berth_dropped_events_total", "Events dropped because too many were waiting.").Add({});
  Counter& backend_failures =
      add<Counter>("berth_backend_failures_total", "Times that the GPU failed and the CPU took over.").Add({});
  Family<Counter>& comparisons =
      add<Counter>("berth_dry_run_comparisons_total", "Another scheduler's decisions, by how berth's compare.");

  Family<Gauge>& quota = add<Gauge>("berth_queue_nominal_quota", "A ClusterQueue's own quota.");
  Family<Gauge>& usage =
      add<Gauge>("berth_queue_usage", "What a ClusterQueue's workloads hold, with what they borrow.");
  Family<Gauge>& workloads = add<Gauge>("berth_queue_workloads", "A ClusterQueue's workloads, by state.");
  Family<Gauge>& longest_wait = add<Gauge>("berth_queue_longest_wait_seconds", "The age of the oldest that waits.");
  Family<Histogram>& queue_waits =
      add<Histogram>("berth_queue_wait_seconds", "From a workload's creation to its admission.");
  const Histogram::BucketBoundaries wait_buckets = doubling(1, 20);
  std::map<Gauge*, Family<Gauge>*> queue_gauges;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::attempt_ended(std::string_view profile, std::string_view result, kube::Duration took) {
  const prometheus::Labels labels{{"profile", std::string(profile)}, {"result", std::string(result)}};
  families_->attempts.Add(labels).Increment();
  families_->attempt_seconds.Add(labels, families_->attempt_buckets).Observe(kube::in_seconds(took));
}

void Metrics::pod_scheduled(int attempts, kube::Duration took) {
  constexpr int kMany = 15;
  families_->pod_attempts.Observe(attempts);
  families_->pod_seconds
      .Add({{"attempts", attempts < kMany ? std::to_string(attempts) : "15+"}}, families_->pod_buckets)
      .Observe(kube::in_seconds(took));
}

void Metrics::first_binding_sent(kube::Duration since_event) {
  families_->first_binding.Observe(kube::in_seconds(since_event));
}

void Metrics::batch_decided(std::size_t pods, kube::Duration took) {
  families_->batch_pods.Observe(static_cast<double>(pods));
  families_->batch_seconds.Observe(kube::in_seconds(took));
}

void Metrics::victims_chosen(std::size_t victims) { families_->victims.Observe(static_cast<double>(victims)); }

void Metrics::write_answered(std::string_view method, int status) {
  families_->writes.Add({{"method", std::string(method)}, {"code", std::to_string(status)}}).Increment();
}

void Metrics::set_waiting(std::string_view queue, std::size_t pods) {
  families_->waiting.Add({{"queue", std::string(queue)}}).Set(static_cast<double>(pods));
}

void Metrics::set_leading(std::string_view lease, bool leads) {
  families_->leading.Add({{"name", std::string(lease)}}).Set(leads ? 1 : 0);
}

void Metrics::set_stuck_gangs(std::size_t gangs) { families_->stuck_gangs.Set(static_cast<double>(gangs)); }
void Metrics::decision_recalled() { families_->recalls.Increment(); }
void Metrics::event_dropped() { families_->dropped_events.Increment(); }
void Metrics::backend_failed() { families_->backend_failures.Increment(); }

void Metrics::set_queues(std::span<const QueueState> queues) {
  auto stale = std::exchange(families_->queue_gauges, {});
  const auto set = [&](Family<Gauge>& family, const prometheus::Labels& labels, double value) {
    Gauge& gauge = family.Add(labels);
    gauge.Set(value);
    families_->queue_gauges[&gauge] = &family;
    stale.erase(&gauge);
  };
  for (const QueueState& each : queues) {
    const prometheus::Labels::value_type queue{"cluster_queue", each.name};
    set(families_->workloads, {queue, {"state", "admitted"}}, static_cast<double>(each.admitted));
    set(families_->workloads, {queue, {"state", "waiting"}}, static_cast<double>(each.waiting));
    set(families_->longest_wait, {queue}, each.longest_wait_seconds);
    for (const auto& [flavor, resource, nominal, used] : each.quotas) {
      const prometheus::Labels labels{queue, {"flavor", std::string(flavor)}, {"resource", std::string(resource)}};
      set(families_->quota, labels, nominal);
      set(families_->usage, labels, used);
    }
  }
  for (const auto& [gauge, family] : stale) family->Remove(gauge);
}

void Metrics::workload_admitted(std::string_view queue, double waited_seconds) {
  families_->queue_waits.Add({{"cluster_queue", std::string(queue)}}, families_->wait_buckets).Observe(waited_seconds);
}

void Metrics::compared(std::string_view verdict) {
  families_->comparisons.Add({{"verdict", std::string(verdict)}}).Increment();
}

std::string Metrics::text() const { return prometheus::TextSerializer().Serialize(families_->registry.Collect()); }

}  // namespace berth::live
