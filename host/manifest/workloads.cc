#include "host/manifest/workloads.h"

#include <fmt/format.h>

#include "host/base/text.h"

namespace berth {
namespace {

const Symbol kTemplateHash{"pod-template-hash"};
const Symbol kJobName{"job-name"};
const Symbol kBatchJobName{"batch.kubernetes.io/job-name"};
const Symbol kCompletionIndex{"batch.kubernetes.io/job-completion-index"};
const Symbol kPodName{"statefulset.kubernetes.io/pod-name"};
const Symbol kPodIndex{"apps.kubernetes.io/pod-index"};
const Symbol kJobUid{"controller-uid"};
const Symbol kBatchJobUid{"batch.kubernetes.io/controller-uid"};
const Symbol kRevisionHash{"controller-revision-hash"};
const Symbol kTemplateGeneration{"pod-template-generation"};
const Symbol kNameField{"metadata.name"};

using OwnerName = std::pair<Symbol, Owner>;

bool has_same_template(const Workload& deployment, const Workload& replica_set) {
  Labels labels = replica_set.pod_labels;
  labels.erase(kTemplateHash);
  return labels == deployment.pod_labels && *replica_set.pod_spec == *deployment.pod_spec;
}

/// The ReplicaSet that a Deployment gets when the input has none for its template.
Workload new_replica_set(const Workload& deployment) {
  constexpr std::size_t kLongestLabel = 63;
  const Symbol hash(deployment.id.name.text().substr(0, kLongestLabel));
  Workload replica_set = deployment;
  replica_set.id.kind = OwnerKind::kReplicaSet;
  replica_set.pod_labels[kTemplateHash] = hash;
  replica_set.selector.requirements.push_back({kTemplateHash, Operator::kIn, {hash}});
  return replica_set;
}

/// The labels that a controller adds to every pod. A revision that the input does not give is taken
/// from a pod that the workload has, or else is its name.
Labels controller_labels(const Workload& workload, std::span<const Pod* const> active) {
  const Labels none;
  const Labels& example = workload.from_server && !active.empty() ? active.back()->pod_template->labels : none;
  const Symbol name = workload.id.name;
  const Symbol revision = !workload.revision.empty()        ? workload.revision
                          : example.contains(kRevisionHash) ? example.get(kRevisionHash)
                                                            : name;
  if (workload.labels_pods)
    return {{kJobName, name}, {kBatchJobName, name}, {kJobUid, revision}, {kBatchJobUid, revision}};
  if (workload.id.kind == OwnerKind::kStatefulSet) return {{kRevisionHash, revision}};
  if (workload.id.kind != OwnerKind::kDaemonSet) return {};
  return {
      {kRevisionHash, revision},
      {kTemplateGeneration, example.contains(kTemplateGeneration) ? example.get(kTemplateGeneration) : Symbol("1")}};
}

/// The least index from `index` on that an indexed Job has still to run.
std::int64_t next_open_index(const Workload& job, std::int64_t index) {
  for (const auto& [first, last] : job.closed_indexes) {
    if (first <= index && index <= last) index = last + 1;
  }
  return index;
}

class Expander {
 public:
  Expander(const Inventory& inventory, Admission& admission, Expansion& expansion)
      : inventory_(inventory), admission_(admission), expansion_(expansion) {
    for (const PlacedWorkload& each : inventory.workloads.items()) {
      const Workload& workload = *each.workload;
      const bool is_revision =
          workload.id.kind == OwnerKind::kReplicaSet && workload.owner.kind == OwnerKind::kDeployment;
      if (is_revision) revisions_[{workload.name_space, workload.owner}].push_back(&workload);
      if (workload.replicas > 0 || workload.is_changed || workload.id.kind == OwnerKind::kDaemonSet || is_revision) {
        active_pods_.try_emplace({workload.name_space, workload.id});
      }
      if (workload.id.kind == OwnerKind::kDeployment) {
        active_pods_.try_emplace({workload.name_space, {OwnerKind::kReplicaSet, workload.id.name}});
      }
    }
    if (active_pods_.empty()) return;
    for (const PodObject& object : inventory.pods) {
      const Pod& pod = object.pod;
      const auto owned = active_pods_.find({pod.pod_template->name_space, pod.pod_template->owner});
      if (owned != active_pods_.end() && fills_a_place(pod)) owned->second.push_back(&pod);
    }
  }

  std::vector<Pod> expand(const Workload& workload) {
    replaced_ = 0;
    std::vector<Pod> pods = missing_pods(workload);
    const auto warn = [&](std::string_view text) {
      expansion_.warnings.push_back(fmt::format("{}: {}", workload.describe(), text));
    };
    if (replaced_ > 0) {
      warn(fmt::format("has a new template, so a finished rollout replaces its {}", counted(replaced_, "pod")));
      // Even a verb that leaves pending pods alone must find them room, or it would count theirs as free.
      for (Pod& pod : pods) pod.is_what_if = true;
    }
    if (!pods.empty() && !workload.pod_node.empty())
      warn("its pods have a nodeName, so they count as running, and are not checked for fit");
    return pods;
  }

 private:
  std::vector<Pod> missing_pods(const Workload& workload) {
    if (workload.is_changed && workload.id.kind != OwnerKind::kDeployment) supersede(workload);
    switch (workload.id.kind) {
      case OwnerKind::kDeployment: return expand_deployment(workload);
      case OwnerKind::kDaemonSet: return workload.terminating ? std::vector<Pod>{} : expand_daemon_set(workload);
      case OwnerKind::kJob: break;
      default:
        expansion_.controllers.push_back({workload.name_space, workload.id, workload.selector});
        // A Deployment in the input decides for its ReplicaSets.
        if (inventory_.workloads.find({workload.name_space, workload.owner}) != nullptr) return {};
    }
    return make_replicas(workload, workload, workload.replicas - active_count(workload));
  }

  void supersede(const Workload& owner) {
    expansion_.superseded.insert({owner.name_space, owner.id});
    replaced_ += std::ssize(std::exchange(active_pods_[{owner.name_space, owner.id}], {}));
  }

  /// A StatefulSet or a DaemonSet makes no replacement until the old pod has gone.
  static bool fills_a_place(const Pod& pod) {
    const OwnerKind kind = pod.pod_template->owner.kind;
    return !pod.finished && (!pod.terminating || kind == OwnerKind::kStatefulSet || kind == OwnerKind::kDaemonSet);
  }

  std::int64_t active_count(const Workload& workload) {
    return std::ranges::count_if(active_pods_[{workload.name_space, workload.id}],
                                 [&](const Pod* pod) { return !is_out_of_range(*pod, workload); });
  }

  PodTemplate template_of(const Workload& workload) {
    const PodSpec& spec = *workload.pod_spec;
    PodTemplate from{workload.name_space,
                     workload.pod_labels,
                     workload.id,
                     workload.pod_spec,
                     spec.stated_priority.value_or(0),
                     spec.stated_may_preempt.value_or(true),
                     workload.gang,
                     workload.original};
    from.labels.fill_from(controller_labels(workload, active_pods_[{workload.name_space, workload.id}]));
    return from;
  }

  TemplatePtr admitted(PodTemplate from) {
    auto pod = std::make_shared<const PodTemplate>(std::move(from));
    admission_.admit(pod);
    return pod;
  }

  std::vector<Pod> expand_deployment(const Workload& deployment) {
    const std::vector<const Workload*>& revisions = revisions_[{deployment.name_space, deployment.id}];
    const Workload* current = nullptr;
    for (const Workload* revision : revisions) {
      if (has_same_template(deployment, *revision) && (current == nullptr || revision->created > current->created)) {
        current = revision;
      }
    }
    // The input may have the ReplicaSets without the Deployment that they were made for.
    const bool rolls_out = deployment.is_changed || (current == nullptr && !deployment.from_server);
    std::int64_t active = 0;
    for (const Workload* revision : revisions) {
      if (rolls_out && revision != current) supersede(*revision);
      active += active_count(*revision);
    }
    if (current != nullptr) return make_replicas(deployment, *current, deployment.replicas - active);

    const Workload fresh = new_replica_set(deployment);
    expansion_.controllers.push_back({fresh.name_space, fresh.id, fresh.selector});
    if (revisions.empty() && deployment.is_changed) supersede(fresh);
    if (revisions.empty()) active = active_count(fresh);
    return make_replicas(deployment, fresh, deployment.replicas - active);
  }

  void count_new(std::int64_t pods) {
    if (made_ + pods > kMaxNewPods) {
      throw std::length_error(fmt::format("{} more pods would pass the limit of {} new pods", pods, kMaxNewPods));
    }
    made_ += pods;
  }

  bool take_name(const Workload& workload, const std::string& name) {
    const PodObject* holder = inventory_.find_pod(workload.name_space, name);
    // A StatefulSet's pod, and an index's, comes back under its name, and so with its claims.
    const bool comes_back = holder != nullptr && holder->pod.finished &&
                            holder->pod.pod_template->owner == workload.id &&
                            (workload.id.kind == OwnerKind::kStatefulSet || workload.indexed);
    const bool is_replaced =
        holder != nullptr && expansion_.superseded.contains({workload.name_space, holder->pod.pod_template->owner});
    return (holder == nullptr || comes_back || is_replaced) && new_names_.emplace(workload.name_space, name).second;
  }

  std::vector<Pod> make_replicas(const Workload& named_after, const Workload& controller, std::int64_t missing) {
    if (missing <= 0 || named_after.terminating) return {};
    count_new(missing);
    const PodTemplate shared = template_of(controller);
    const bool is_stateful = controller.id.kind == OwnerKind::kStatefulSet;
    const bool has_own_labels = is_stateful || controller.indexed;
    TemplatePtr from = has_own_labels ? nullptr : admitted(shared);
    absl::flat_hash_set<Symbol> running_indexes;
    if (controller.indexed) {
      for (const Pod* pod : active_pods_[{controller.name_space, controller.id}])
        running_indexes.insert(pod->pod_template->labels.get(kCompletionIndex));
    }

    std::vector<Pod> pods;
    pods.reserve(missing);
    for (std::int64_t ordinal = controller.first_ordinal; std::ssize(pods) < missing; ++ordinal) {
      if (controller.indexed &&
          running_indexes.contains(Symbol(fmt::to_string(ordinal = next_open_index(controller, ordinal)))))
        continue;
      std::string name = fmt::format("{}-{}", named_after.id.name.text(), ordinal);
      if (!take_name(controller, name)) continue;
      if (has_own_labels) {
        PodTemplate own = shared;
        own.labels[is_stateful ? kPodIndex : kCompletionIndex] = Symbol(fmt::to_string(ordinal));
        if (is_stateful) own.labels[kPodName] = Symbol(name);
        from = admitted(std::move(own));
      }
      pods.push_back({.name = std::move(name),
                      .pod_template = from,
                      .node = controller.pod_node,
                      .is_what_if = named_after.is_scaled});
    }
    return pods;
  }

  std::vector<Pod> expand_daemon_set(const Workload& daemon_set) {
    absl::flat_hash_set<Symbol> served;
    for (const Pod* pod : active_pods_[{daemon_set.name_space, daemon_set.id}]) {
      served.insert(pod->node);
      for (const Symbol name : pod->spec().node_affinity.named_nodes().value_or(std::vector<Symbol>{}))
        served.insert(name);
    }
    const PodSpec& spec = *daemon_set.pod_spec;
    std::vector<Pod> pods;
    for (const NodePtr& node : inventory_.nodes.items()) {
      if (served.contains(node->name) || !(daemon_set.pod_node.empty() || daemon_set.pod_node == node->name) ||
          !spec.selects(*node) || !tolerates_hard_taints(node->taints, spec.tolerations)) {
        continue;
      }
      count_new(1);
      PodTemplate from = template_of(daemon_set);
      from.spec = pinned_to(node->name, spec);
      const std::string wanted = fmt::format("{}-{}", daemon_set.id.name.text(), node->name.text());
      std::string name = wanted;
      for (int attempt = 1; !take_name(daemon_set, name); ++attempt) name = fmt::format("{}-{}", wanted, attempt);
      pods.push_back({name, admitted(std::move(from)), daemon_set.pod_node});
    }
    return pods;
  }

  const Inventory& inventory_;
  Admission& admission_;
  Expansion& expansion_;
  absl::flat_hash_map<OwnerName, std::vector<const Pod*>> active_pods_;
  absl::flat_hash_map<OwnerName, std::vector<const Workload*>> revisions_;
  absl::flat_hash_set<std::pair<Symbol, std::string>> new_names_;
  std::int64_t made_ = 0;
  std::int64_t replaced_ = 0;  ///< Of the workload in hand.
};

}  // namespace

bool is_out_of_range(const Pod& pod, const Workload& workload) {
  if (workload.id.kind != OwnerKind::kStatefulSet) return false;
  const auto ordinal = parse_integer(std::string_view(pod.name).substr(pod.name.rfind('-') + 1));
  return ordinal && pod.name == fmt::format("{}-{}", workload.id.name.text(), *ordinal) &&
         (*ordinal < workload.first_ordinal || *ordinal - workload.first_ordinal >= workload.replicas);
}

std::shared_ptr<const PodSpec> pinned_to(Symbol node, PodSpec spec) {
  spec.node_affinity.required = {{.on_name = {{kNameField, Operator::kIn, {node}}}}};
  return std::make_shared<const PodSpec>(std::move(spec));
}

Expansion expand_workloads(const Inventory& inventory, Admission& admission, Problems& problems) {
  Expansion expansion;
  Expander expander(inventory, admission, expansion);
  for (const PlacedWorkload& each : inventory.workloads.items()) {
    const Workload& workload = *each.workload;
    const auto report = [&](std::string_view field, const std::exception& error) {
      problems.add(fmt::format("{}: {}{}", workload.describe(), field, error.what()));
    };
    std::vector<Pod> pods;
    try {
      pods = expander.expand(workload);
    } catch (const InputError& refusal) {
      report("spec.template.spec.", refusal);
    } catch (const std::length_error& excess) {
      report(workload.id.kind == OwnerKind::kJob ? "spec.parallelism: " : "spec.replicas: ", excess);
    }
    expansion.new_pods.push_back(std::move(pods));
  }
  return expansion;
}

}  // namespace berth
