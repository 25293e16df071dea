#pragma once

#include <array>
#include <functional>
#include <map>

#include "host/live/pending.h"
#include "host/model/decision.h"
#include "host/model/scheduler_config.h"

namespace berth::live {

/// A set of kinds of event.
using Hints = EnumSet<ClusterEvent::Kind>;

/// The events that could let the pod fit.
Hints hints_for(const Pod& pod, const Failure& failure);

/// The pods that wait for a decision.
class Queue {
 public:
  enum Place : std::uint8_t { kActive, kBackoff, kUnschedulable, kGated, kPlaceCount };

  explicit Queue(const LiveSettings& settings) : settings_(settings) {}

  // Each of these moves the pod from wherever it was.
  void activate(Pending& pod);
  void back_off(Pending& pod, Time now);
  /// Until one of the events, or until the time. With `is_node_local`, the event must be on a node that may take it.
  void park(Pending& pod, Hints hints, bool is_node_local, Time until);
  void remove(const Pending& pod);

  bool is_waiting(const Pending& pod) const { return entries_.contains(pod.arrival); }
  void wake(Hints hints, const std::function<bool(const Pending&)>& may_fit, Time now);
  /// Activates the pods whose time has come, and gives when that will next happen.
  std::optional<Time> expire(Time now);

  /// The first active pods, by priority, then age. Each brings along the waiting members of its gang.
  /// Few of them have failed before, since those can cost a thousand times as much, and nothing interrupts a batch.
  std::vector<Pending*> take(std::size_t most, const std::function<bool(const GangKey&)>& is_gang);
  std::size_t size(Place place) const { return sizes_[place]; }

 private:
  using Rank = std::tuple<std::int64_t, std::int64_t, std::uint64_t>;
  using ByArrival = std::map<std::uint64_t, Pending*>;

  using Wanted = std::pair<Hints, bool>;

  struct Entry {
    Place place;
    Rank rank;
    GangKey gang;
    Wanted wanted;
    Time until;
  };

  static Rank rank_of(const Pending& pod) {
    return {-std::int64_t{pod.pod().pod_template->priority}, pod.pod().created, pod.arrival};
  }
  void insert(Pending& pod, Place place, Wanted wanted = {}, Time until = {});

  const LiveSettings& settings_;
  absl::flat_hash_map<std::uint64_t, Entry> entries_;
  std::map<Rank, Pending*> active_;
  std::map<std::pair<Time, std::uint64_t>, Pending*> timed_;
  std::map<Wanted, ByArrival> parked_;
  absl::flat_hash_map<GangKey, ByArrival> gangs_;
  std::array<std::size_t, kPlaceCount> sizes_{};
};

}  // namespace berth::live
