#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>

#include "host/live/queue_options.h"
#include "host/live/watch_events.h"
#include "host/model/cluster.h"

namespace berth::live {

struct StoredObject {
  std::string version;
  Object object;
  GangStatus gang_status;
  SymbolLease symbols;
};

/// The latest readable version of every watched object. Of pods, it has only the succeeded members of gangs.
class ObjectStore {
 public:
  using Objects = absl::flat_hash_map<ObjectKey, StoredObject>;

  ObjectStore();

  Objects& of(const kube::Resource& resource) { return objects_.at(&resource); }
  const Objects& of(const kube::Resource& resource) const { return objects_.at(&resource); }
  const StoredObject* find(const kube::Resource& resource, const ObjectKey& key) const;

  std::shared_ptr<const Storage> storage() const;
  std::shared_ptr<const Devices> devices() const;
  /// With the allocation that it has been promised, if it has none. Null if there is no such claim.
  ClaimPtr claim(const ClaimKey& key) const;
  std::vector<DisruptionBudget> budgets() const;
  Gangs gangs() const;
  Cluster cluster_without_pods() const;
  /// Jobs change all the time, so the queues follow each change of an object.
  void note_for_queues(const Object& object, bool is_present);
  const Queues& queues(const QueueOptions& options);

  struct Promise {
    Allocation allocation;
    SymbolLease symbols;
  };
  absl::flat_hash_map<ClaimKey, Promise> promises;
  /// The kinds, and the objects, about devices that cannot be read. While there are any, none is allocated.
  std::set<std::string> unread_devices;

 private:
  template <class T, class Visit>
  void for_each(const Visit& visit) const;

  absl::flat_hash_map<const kube::Resource*, Objects> objects_;
  Queues queues_;
  bool has_stale_queues_ = true;
};

}  // namespace berth::live
