#include "host/control/deployment.h"

#include "host/control/replica_set.h"

namespace berth::control {
namespace {

/// The ReplicaSets' pods stand for their `replicas`, since one that cannot be made is listed too.
class RollingUpdate {
 public:
  RollingUpdate(const Workload& deployment, const Workload& current, PodStore& store)
      : deployment_(deployment), current_(current), store_(store), limits_(limits_of_deployment(deployment)) {}

  void run() {
    do {
      list_pods();
    } while (scale_new() || scale_old_down());
  }

 private:
  void list_pods() {
    all_ = active_pods_of(deployment_, store_);
    old_.clear();
    updated_.clear();
    for (const Pod* each : all_) (each->is_outdated ? old_ : updated_).push_back(each);
  }

  std::int64_t ready_among(std::span<const Pod* const> pods) const {
    return std::ranges::count_if(pods, [this](const Pod* each) { return store_.phase(*each) == Phase::kReady; });
  }

  bool scale_new() {
    const std::int64_t missing = deployment_.replicas - std::ssize(updated_);
    const std::int64_t added = std::min(missing, deployment_.replicas + limits_.surge - std::ssize(all_));
    shed_replicas(updated_, -missing, all_, store_);
    add_replicas(deployment_, current_, added, store_);
    return missing < 0 || added > 0;
  }

  bool scale_old_down() {
    const std::int64_t least_available = deployment_.replicas - limits_.unavailable;
    const std::int64_t updated_ready = ready_among(updated_);
    const std::int64_t old_ready = ready_among(old_);
    const std::int64_t allowed = std::ssize(old_) + updated_ready - least_available;
    if (old_.empty() || allowed <= 0) return false;
    // Those that are not ready go first, and cost no availability.
    const std::int64_t count = std::min(std::ssize(old_) - old_ready, allowed) +
                               std::max<std::int64_t>(old_ready + updated_ready - least_available, 0);
    shed_replicas(old_, count, all_, store_);
    return count > 0;
  }

  const Workload& deployment_;
  const Workload& current_;
  PodStore& store_;
  RollingLimits limits_;
  std::vector<const Pod*> all_;
  std::vector<const Pod*> old_;
  std::vector<const Pod*> updated_;
};

}  // namespace

RollingLimits limits_of_deployment(const Workload& deployment) {
  const std::int64_t surge = deployment.strategy.max_surge.rounded_up(deployment.replicas);
  const std::int64_t unavailable = deployment.strategy.max_unavailable.rounded_down(deployment.replicas);
  return {surge, std::min<std::int64_t>(surge == 0 && unavailable == 0 ? 1 : unavailable, deployment.replicas)};
}

void sync_deployment(const Workload& deployment, PodStore& store) {
  const WorkloadIndex& index = store.context().index;
  const Workload* current = index.find(deployment.name_space, {OwnerKind::kReplicaSet, deployment.replica_set});
  const std::vector<const Pod*> pods = active_pods_of(deployment, store);
  const auto is_sibling = [&](const Pod* each) {
    return each->pod_template->owner == pods.back()->pod_template->owner;
  };
  const Workload* only_active =
      !pods.empty() && std::ranges::all_of(pods, is_sibling) ? index.owner_of(*pods.back()) : nullptr;

  if (deployment.strategy.is_paused) {
    const Workload* latest = only_active != nullptr || current->strategy.is_paused ? only_active : current;
    if (latest == nullptr && !pods.empty()) latest = index.owner_of(*pods.back());
    if (latest != nullptr) scale_replicas(deployment, *latest, store);
  } else if (!deployment.is_changed || std::ranges::none_of(pods, &Pod::is_outdated)) {
    scale_replicas(deployment, *current, store);
  } else if (deployment.strategy.type == UpdateStrategy::Type::kRecreate) {
    for (const Pod* each : pods) {
      if (each->is_outdated) store.remove(*each);
    }
    scale_replicas(deployment, *current, store);
  } else {
    // A new number of replicas is applied before a new template is.
    if (only_active != nullptr) scale_replicas(deployment, *only_active, store);
    RollingUpdate(deployment, *current, store).run();
  }
}

}  // namespace berth::control
