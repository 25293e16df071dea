#include "host/control/controller_manager.h"

#include <fmt/format.h>

#include <map>

#include "host/control/replica_set.h"
#include "host/control/stateful_set.h"

namespace berth::control {
namespace {

bool is_over_quota(const Pod& pod) {
  const FailurePtr& refusal = pod.pod_template->refusal;
  return refusal && refusal->outcome == Outcome::kQuotaExceeded;
}

/// So with most workloads of a dump, and it takes no look at their ready pods.
bool has_its_replicas(const Workload& top, const WorkloadIndex& index) {
  if (top.is_played() || (top.id.kind != OwnerKind::kDeployment && top.id.kind != OwnerKind::kReplicaSet)) return false;
  return std::ssize(index.pods_of(top)) - std::ranges::count_if(index.unready_pods_of(top), &Pod::terminating) >=
         top.replicas;
}

Pod as_replacement(Pod pod, Symbol node, const Departure& how) {
  pod.displaced_from = node;
  pod.displaced_after_seconds = how.after_seconds;
  pod.is_what_if = true;
  pod.replaces_victim = how.is_of_victim();
  pod.predates_change = how.predates_change;
  return pod;
}

Pod as_lost(const Pod& gone, const FailurePtr& why) {
  return {gone.name, changed_template(*gone.pod_template, [&](PodTemplate& own) {
            own.refusal = why;
            own.gang = {};
          })};
}

}  // namespace

void ControllerManager::start_all(Problems& problems, std::vector<std::string>& warnings) {
  Context& context = store_.context();
  for (const Workload& top : context.cluster.workloads) {
    if (&context.index.top_of(top) != &top || top.terminating || has_its_replicas(top, context.index)) continue;
    const std::size_t made_before = store_.made_for(top).size();
    try {
      sync_workload(top);
    } catch (const std::length_error& excess) {
      problems.add(fmt::format("{}: {}: {}", top.describe(),
                               top.id.kind == OwnerKind::kJob ? "spec.parallelism" : "spec.replicas", excess.what()));
    }
    const std::span<const Pod* const> made = store_.made_for(top).subspan(made_before);
    const Workload* revision = top.id.kind == OwnerKind::kDeployment
                                   ? context.index.find(top.name_space, {OwnerKind::kReplicaSet, top.replica_set})
                                   : &top;
    if (revision == nullptr || (made.empty() && !top.is_changed) || context.factory.objection_to(*revision).empty())
      continue;
    const std::string objection =
        fmt::format("{}: spec.template.spec.{}", top.describe(), context.factory.objection_to(*revision));
    if (top.from_server) {
      warnings.push_back(objection + "; so it gets no new pods");
      for (const Pod* each : made) store_.remove(*each);
    } else {
      problems.add(objection);
    }
  }
}

void ControllerManager::resume() {
  const Context& context = store_.context();
  for (const Workload& top : context.cluster.workloads) {
    if (!top.is_played() || top.terminating) continue;
    unsynced_.insert(&top);
    std::ranges::copy_if(context.index.unready_pods_of(top), std::back_inserter(over_quota_),
                         [](const Pod* each) { return is_over_quota(*each); });
  }
}

void ControllerManager::nodes_joined(std::span<const NodePtr> nodes) {
  for (const Workload& each : store_.context().cluster.workloads) {
    if (each.id.kind != OwnerKind::kDaemonSet || each.terminating) continue;
    const bool is_broken = !store_.context().factory.objection_to(each).empty();
    if (!is_broken) DaemonSetController{each, nodes, store_};
  }
}

void ControllerManager::sync_workload(const Workload& top) {
  switch (top.id.kind) {
    case OwnerKind::kDeployment: return sync_deployment(top, store_);
    case OwnerKind::kStatefulSet: return sync_stateful_set(top, store_);
    case OwnerKind::kDaemonSet:
      return daemon_sets_.try_emplace(&top, top, store_.context().cluster.nodes, store_).first->second.sync();
    case OwnerKind::kJob: return sync_job(top, store_);
    case OwnerKind::kNone:
    case OwnerKind::kOther:
    case OwnerKind::kReplicaSet:
    case OwnerKind::kReplicationController: return scale_replicas(top, top, store_);
  }
}

void ControllerManager::record(const Decision& decision) {
  store_.record(decision);
  const Workload* top = decision.failure ? nullptr : store_.context().index.top_of(*decision.pod);
  if (top != nullptr && (top->is_played() || top->is_ordered)) unsynced_.insert(top);
  for (const Pod* victim : decision.victims) {
    // A bare pod that was only just placed is listed as lost, or it would seem to fit.
    if (victim->pod_template->owner.kind == OwnerKind::kNone && victim->holds_node()) {
      store_.forget(*victim);
    } else {
      const bool is_requeued =
          decision.reserved && std::ranges::binary_search(decision.reserved->requeued, victim, goes_first_by_name);
      departed(*victim, {is_requeued ? Departure::Cause::kRequeued : Departure::Cause::kPreempted, 0,
                         decision.pod->predates_change});
    }
  }
}

void ControllerManager::departed(const Pod& pod, const Departure& departure) {
  const Symbol node = store_.node_of(pod);
  store_.forget(pod);
  const bool stays_with_node = pod.is_mirror || (pod.belongs_to_node() && !departure.is_of_victim());
  const Workload* top = store_.context().index.top_of(pod);
  if (pod.terminating || stays_with_node || (top != nullptr && top->terminating)) return;
  Departed& gone = departed_.emplace_back(Departed{&pod, node, departure});
  if (pod.pod_template->owner.kind == OwnerKind::kNone)
    gone.loss = make_failure(Outcome::kLost, "lost: it has no controller to make it again");
  if (top == nullptr) return;
  if (top->id.kind == OwnerKind::kJob && departure.cause != Departure::Cause::kRequeued)
    gone.loss = jobs_.try_emplace(top, *top).first->second.count(pod, departure.cause != Departure::Cause::kDeleted);
  if (top->is_played()) unsynced_.insert(top);
}

Pod ControllerManager::remake(const Pod& gone, const Workload* owner) {
  PodFactory& factory = store_.context().factory;
  if (owner == nullptr || owner->id.kind == OwnerKind::kOther || owner->id.kind == OwnerKind::kDeployment)
    return factory.make_again(gone);
  if (owner->id.kind == OwnerKind::kStatefulSet) return remake_stateful_pod(gone, *owner, store_);
  const Symbol node = owner->id.kind == OwnerKind::kDaemonSet ? store_.node_of(gone) : Symbol();
  return factory.make(
      *owner, {gone.name, parse_integer(gone.pod_template->labels.get(names::kCompletionIndex).text()), node, &gone});
}

/// Its controller deletes the pods that are left.
void ControllerManager::fail_job(const Workload& job, const FailurePtr& failure, const Departure& how) {
  for (const Pod* each : active_pods_of(job, store_)) {
    if (!exists(store_.phase(*each))) continue;
    const Symbol node = each->displaced_from.empty() ? store_.node_of(*each) : each->displaced_from;
    store_.remove(*each);
    store_.create(as_replacement(as_lost(*each, failure), node, how), each);
  }
}

void ControllerManager::replace_departed() {
  std::map<const Workload*, std::vector<NewPod>> ordered;
  absl::flat_hash_set<const Workload*> failed_jobs;
  for (auto& [gone, node, how, loss] : std::exchange(departed_, {})) {
    const Workload* owner = store_.context().index.owner_of(*gone);
    if (const JobFailures* job = find_in(jobs_, owner); job != nullptr && job->failure()) {
      loss = job->failure();
      if (failed_jobs.insert(owner).second) fail_job(*owner, loss, how);
    }
    Pod pod = as_replacement(loss ? as_lost(*gone, loss) : remake(*gone, owner), node, how);
    if (!how.is_of_victim()) pod.flavors = gone->flavors;
    if (gone->is_failing && pod.is_outdated == gone->is_outdated) {
      pod.is_failing = true;
      pod.health = Health::kNotReady;
    }
    if (pod.pod_template->owner.kind == OwnerKind::kJob && pod.entry == QueueEntry::kInTurn)
      pod.entry = QueueEntry::kLate;
    if (owner != nullptr && owner->is_ordered) {
      ordered[owner].push_back({std::move(pod), gone});
    } else {
      store_.create(std::move(pod), gone);
    }
  }
  for (auto& [set, pods] : ordered) create_in_order(std::move(pods), *set, store_);
}

/// A controller goes on trying, and pods that have gone may have freed the quota.
void ControllerManager::retry_refused() {
  std::erase_if(over_quota_, [&](const Pod* each) {
    const Workload* top = store_.context().index.top_of(*each);
    if (store_.phase(*each) == Phase::kGone || (top != nullptr && top->refusal)) return true;
    if (!store_.quotas().would_admit(*each)) return false;
    store_.remove(*each);
    store_.create(with_refusal(*each, nullptr), each);
    return true;
  });
}

PodStore::Changes ControllerManager::sync() {
  replace_departed();
  for (const Workload* top : std::exchange(unsynced_, {})) {
    if (top->is_played()) {
      sync_workload(*top);
    } else {
      create_in_order({}, *top, store_);
    }
  }
  std::ranges::copy_if(store_.unreported(), std::back_inserter(over_quota_),
                       [](const Pod* each) { return is_over_quota(*each); });
  retry_refused();
  return store_.take_changes();
}

}  // namespace berth::control
