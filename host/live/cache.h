#pragma once

#include <absl/container/flat_hash_set.h>

#include "host/live/cached_pod.h"
#include "host/live/object_store.h"
#include "host/live/state_updater.h"

namespace berth::live {

/// A change that could let a waiting pod fit, or spoil a decision that has not been written yet.
struct ClusterEvent {
  enum class Kind : std::uint8_t {
    kNodeChanged,
    kNodeGone,
    kPodArrived,
    kPodLeft,
    kStorage,
    kDevices,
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

  /// Tells it of the pending pods, oldest first. Null for none.
  void observe(Observer* observer, Time now);
  void apply(WatchEvents events);
  /// Every kind has been listed.
  bool is_synced(bool admits_queues) const;

  CachedPod* find_pod(const ObjectKey& key);
  const CachedPods& pods() const { return pods_; }
  const ObjectStore& objects() const { return objects_; }
  const Queues& queues(const QueueOptions& options) { return objects_.queues(options); }

  /// Holds the node for a pending pod. False if the state cannot count it.
  bool assume(CachedPod& pod, Symbol node);
  void forget(CachedPod& pod);
  /// Until the API server shows another nomination.
  void nominate(CachedPod& pod, Symbol node);
  const absl::flat_hash_set<CachedPod*>& nominees() const { return nominees_; }
  /// Replaces a claim or a volume, until its next version comes.
  void assume_storage(const kube::Resource& resource, const ObjectKey& key, StorageObject object);

  /// Holds devices for a claim until the watch shows it allocated. Nothing takes the promise back.
  void promise_claim(const ClaimKey& key, const std::optional<Allocation>& allocation);
  const Allocation* promised_allocation(const ClaimKey& key) const;
  void drop_claim_promises();

  /// Its storage and slices are brought up to date only on request, since that costs as much as there is of them.
  ClusterState& state(bool with_storage) { return updater_.state(with_storage); }
  /// As model objects, for the plain evaluator. Assumed pods have their nodes.
  Cluster copy() const;

 private:
  void apply_pod(Change& change, Time received);
  void erase_pod(const ObjectKey& key);
  void hold(CachedPod& pod, Symbol node);
  void release(CachedPod& pod);
  void apply_other(const kube::Resource& resource, Change& change);
  /// A null key stands for the whole kind.
  void note_readable(const kube::Resource& resource, const ObjectKey* key, bool is_readable);
  void event(const ClusterEvent& event);

  CachedPods pods_;
  ObjectStore objects_;
  StateUpdater updater_{objects_, pods_};
  absl::flat_hash_set<const kube::Resource*> listed_;
  absl::flat_hash_set<CachedPod*> nominees_;
  Observer* observer_ = nullptr;
};

}  // namespace berth::live
