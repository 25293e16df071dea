#pragma once

#include <absl/container/flat_hash_map.h>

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
  std::vector<DisruptionBudget> budgets() const;
  Gangs gangs() const;
  Cluster cluster_without_pods() const;

 private:
  template <class T, class Visit>
  void for_each(const Visit& visit) const;

  absl::flat_hash_map<const kube::Resource*, Objects> objects_;
};

}  // namespace berth::live
