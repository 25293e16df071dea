#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/live/metrics.h"
#include "host/live/pending.h"
#include "host/live/writer.h"
#include "host/model/decision.h"

namespace berth::live {

/// Tells users what became of their pods: in each pod's status, and in events.
class Reporter {
 public:
  Reporter(kube::Loop& loop, Writer& writer, Metrics& metrics, std::string instance)
      : loop_(loop), writer_(writer), metrics_(metrics), instance_(std::move(instance)) {}

  /// Also counts the attempt, and shows the pod's nomination, as it now is in the cache.
  void failed(Pending& pod, const Failure& failure);
  void lost_nomination(Pending& pod);
  /// The pod has a new version, which may not show what it should.
  void changed(Pending& pod) { show_condition(pod); }
  /// Nothing more is to be written of its failures.
  void forget(const Pending& pod) { reports_.erase(pod.arrival); }

  struct Subject {
    explicit Subject(const CachedPod& pod) : key(ObjectKey::of(pod.pod)), uid(pod.uid) {}
    ObjectKey key;
    std::string uid;
  };

  void scheduled(const CachedPod& pod, Symbol node);
  void evicted(const Subject& victim, const Subject& preemptor, Symbol scheduler, std::string note);
  void gang_is_stuck(const CachedPod& member, std::string note);

 private:
  struct Report {
    ScheduledCondition wanted;
    bool is_patching = false;
    std::string patched_version;
    std::string event;  ///< The name of the event that has its message, once there is one.
    int repeats = 0;
    Time event_written;
  };

  struct Event {
    std::string_view type;
    std::string_view reason;
    std::string_view action;
    Symbol scheduler;
    Subject regarding;
    std::optional<Subject> related;
    std::string note;
  };

  void show_condition(Pending& pod);
  void note_failure(Pending& pod, Report& report, bool is_repeat);
  /// Gives its name. It is dropped if `is_wanted` says so when its turn comes.
  std::string record(Event event, std::function<bool(const std::string&)> is_wanted = {});

  kube::Loop& loop_;
  Writer& writer_;
  Metrics& metrics_;
  std::string instance_;
  absl::flat_hash_map<std::uint64_t, Report> reports_;
  std::int64_t last_stamp_ = 0;
};

}  // namespace berth::live
