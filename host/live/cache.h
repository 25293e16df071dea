#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <functional>
#include <memory>

#include "host/encode/cluster_state.h"
#include "host/live/watch_events.h"

namespace berth::live {

struct CachedPod {
  Pod pod;
  std::string uid;
  std::string version;
  std::int64_t generation = 0;
  ScheduledCondition condition;  ///< As the API server shows it.
  std::string problem;           ///< Why berth cannot model it. Its node then takes no more pods.
  Symbol holds;                  ///< The node that it is bound to, or assumed on.
  PodId id = kNoPod;

  bool is_assumed() const { return pod.node.empty() && !holds.empty(); }
  std::string path() const {
    return "/api/v1/namespaces/" + std::string(pod.pod_template->name_space.text()) + "/pods/" + pod.name;
  }
};

/// A change that could let a waiting pod fit, or spoil a decision that has not been written yet.
struct ClusterEvent {
  enum class Kind : std::uint8_t {
    kNodeChanged,
    kNodeGone,
    kPodArrived,
    kPodLeft,
    kStorage,
    kGang,
    kNamespace,
    kCount
  };

  Kind kind;
  Symbol node;
  const Pod* arrived = nullptr;
};

/// The cluster as the watches have shown it, with the pods that berth has assumed, and the solver's state of it.
class Cache {
 public:
  class Observer {
   public:
    /// The pod is new, or has a new version, and has no node. `is_redefined` if it may now fit elsewhere.
    virtual void pod_is_pending(CachedPod& pod, bool is_redefined, Time received) = 0;
    /// Just before a pending pod takes the node or, with an empty one, goes.
    virtual void pod_stops_pending(CachedPod& pod, Symbol node) = 0;
    virtual void handle_event(const ClusterEvent& event) = 0;
    /// The end of a set of changes.
    virtual void settled() = 0;

   protected:
    ~Observer() = default;
  };

  struct Stored {
    std::string version;
    Object object;
  };

  /// Tells it of the pending pods, oldest first. Null for none.
  void observe(Observer* observer, Time now);
  void apply(WatchEvents events);
  /// Every kind has been listed.
  bool is_synced() const;

  CachedPod* find_pod(const ObjectKey& key);
  const absl::node_hash_map<ObjectKey, CachedPod>& pods() const { return pods_; }
  const Stored* find(const kube::Resource& resource, const ObjectKey& key) const;

  /// Holds the node for a pending pod. False if the state cannot count it.
  bool assume(CachedPod& pod, Symbol node);
  void forget(CachedPod& pod);
  /// Until the API server shows another nomination.
  void nominate(CachedPod& pod, Symbol node);
  const absl::flat_hash_set<CachedPod*>& nominees() const { return nominees_; }
  /// Replaces a claim or a volume, until its next version comes.
  void assume_storage(const kube::Resource& resource, const ObjectKey& key, StorageObject object);

  /// Its storage is brought up to date only on request, since that costs as much as there is of it.
  ClusterState& state(bool with_storage);
  /// Counts work that leaves litter in the state, which is built anew after enough of it.
  void note_wear(std::size_t pods) { wear_ += pods; }
  /// As model objects, for the plain evaluator. Assumed pods have their nodes.
  Cluster copy() const;

 private:
  void apply_pod(Change& change, Time received);
  void erase_pod(const ObjectKey& key);
  void hold(CachedPod& pod, Symbol node);
  void release(CachedPod& pod);
  void apply_other(const kube::Resource& resource, Change& change);
  void encode(const Object& object, bool is_present);
  void encode_node(Symbol name);
  void event(const ClusterEvent& event);
  void rebuild();
  template <class T, class Visit>
  void for_each_stored(const Visit& visit) const;
  std::shared_ptr<const Storage> storage() const;
  std::vector<DisruptionBudget> budgets() const;
  Gangs gangs() const;
  Cluster without_pods() const;

  absl::node_hash_map<ObjectKey, CachedPod> pods_;
  absl::flat_hash_map<const kube::Resource*, absl::flat_hash_map<ObjectKey, Stored>> others_;
  absl::flat_hash_set<const kube::Resource*> listed_;
  absl::flat_hash_set<CachedPod*> nominees_;
  absl::flat_hash_map<Symbol, int> unmodelled_on_;
  Observer* observer_ = nullptr;

  std::unique_ptr<ClusterState> state_;  ///< Null until it is first asked for.
  std::size_t wear_ = 0;
  bool has_stale_storage_ = false;
  bool has_stale_budgets_ = false;
  bool has_stale_gangs_ = false;
};

}  // namespace berth::live
