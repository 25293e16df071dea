#pragma once

#include <map>
#include <memory>

#include "host/live/device_binder.h"
#include "host/live/pending.h"
#include "host/live/volume_binder.h"

namespace berth::live {

/// Carries placements out. A pod is *assumed* on its node from the decision until the watch shows it bound.
///
/// Each Binding names the pod's resourceVersion. One whose fate is unknown therefore cannot land once the pod has a
/// later version, and only then is its node freed. To *withdraw* it is to force such a version.
class Binder {
 public:
  struct Callbacks {
    /// The pod needs another decision. `error` is empty if the last one was only overtaken by a change.
    std::function<void(Pending&, const std::string& error)> hand_back;
    /// A bind was accepted long ago, and the watch has not shown it.
    kube::Task suspect_watch;
  };

  Binder(kube::Loop& loop, Cache& cache, Writer& writer, Metrics& metrics, const SchedulerConfig& config,
         Callbacks callbacks);

  /// The cache must have assumed the pod. Nothing is sent before review(). A gang's members wait for each other.
  void bind(Pending& pod, Reservations reserved, std::optional<GangKey> gang);
  DeviceBinder& devices() { return devices_; }
  /// Takes the decision back, as soon as that is safe.
  void recall(const Pending& pod);

  void pod_changed(Pending& pod, bool is_redefined);
  /// The pod has taken the node or, with an empty one, has gone.
  void pod_ended(const Pending& pod, Symbol node);
  void handle_event(const ClusterEvent& event);
  /// Recalls what changes have put in doubt, and sends what is ready.
  void review();

  /// Of Bindings alone, which may fail while other writes go through.
  std::optional<Time> failing_since();
  /// Some bind is on its way, or may yet land.
  bool has_unfinished() const { return assumptions_.size() > held_.size() || devices_.has_unfinished(); }

 private:
  /// It lasts while its Binding could land, so a reply that finds it gone has nothing to say.
  struct Assumption {
    Pending& pod;
    std::vector<VolumeChoice> claims;
    std::optional<GangKey> gang;
    bool depends_on_others = false;
    int failures = 0;
    bool is_in_flight = false;
    bool may_land = false;
    bool is_accepted = false;
    bool awaits_watch = false;
    std::optional<std::string> recalled_for;
    std::string last_error;
    kube::CancelHandle timer;
    Time sent;
    SymbolLease symbols;       ///< Of its claims.
    std::uint64_t number = 0;  ///< Bindings go out in the order of their decisions, and so by priority.
  };
  using AssumptionPtr = std::shared_ptr<Assumption>;

  struct Doubts {
    absl::flat_hash_set<Symbol> nodes;
    absl::flat_hash_set<GangKey> gangs;
    bool about_others = false;
    bool about_all = false;

    bool touch(const Assumption& assumption) const;
  };

  const Extender* extender_for(const Pod& pod) const;
  void hold(const AssumptionPtr& assumption);
  void send_what_is_ready();
  void send(const AssumptionPtr& assumption);

  bool take_reply(const AssumptionPtr& assumption, kube::Reply reply);
  void recall(const AssumptionPtr& assumption, const std::string& error);
  void await_watch(const AssumptionPtr& assumption, Duration patience);
  void withdraw(const AssumptionPtr& assumption);
  void hand_back(const Assumption& assumption);
  /// `node` is the one that the pod has taken, if any.
  void end(const Pending& pod, Symbol node);

  kube::Loop& loop_;
  Cache& cache_;
  Writer& writer_;
  Metrics& metrics_;
  const SchedulerConfig& config_;
  Callbacks callbacks_;
  VolumeBinder volumes_;
  DeviceBinder devices_;
  std::map<std::uint64_t, AssumptionPtr> assumptions_;
  std::map<std::uint64_t, AssumptionPtr>
      held_;  ///< Those that wait for volumes or devices, or for the rest of their gang.
  std::uint64_t holds_ = 0;
  Doubts doubts_;
  FailureStreak failures_;
};

}  // namespace berth::live
