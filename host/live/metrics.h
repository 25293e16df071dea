#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/kube/loop.h"

namespace berth::live {

/// What /metrics shows. Names without the prefix berth_ mean what they mean in kube-scheduler. Any thread may use it.
class Metrics {
 public:
  struct QueueState {
    struct Quota {
      std::string_view flavor;
      std::string_view resource;
      double nominal;
      double used;
    };

    std::string_view name;
    std::int64_t admitted = 0;
    std::int64_t waiting = 0;
    double longest_wait_seconds = 0;
    std::vector<Quota> quotas;
  };

  Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  /// `result` is scheduled, unschedulable or error.
  void attempt_ended(std::string_view profile, std::string_view result, kube::Duration took);
  void pod_scheduled(int attempts, kube::Duration took);
  void first_binding_sent(kube::Duration since_event);
  void batch_decided(std::size_t pods, kube::Duration took);
  void victims_chosen(std::size_t victims);
  void write_answered(std::string_view method, int status);
  void set_waiting(std::string_view queue, std::size_t pods);
  void set_leading(std::string_view lease, bool leads);
  void set_stuck_gangs(std::size_t gangs);
  void decision_recalled();
  void event_dropped();
  void backend_failed();
  /// In place of all that were shown.
  void set_queues(std::span<const QueueState> queues);
  void workload_admitted(std::string_view queue, double waited_seconds);
  void compared(std::string_view verdict);

  std::string text() const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace berth::live
