#include "host/control/adoption.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "host/control/revisions.h"

namespace berth::control {
namespace {

using WorkloadName = std::pair<Symbol, Owner>;

/// Finds the workloads whose selectors match some labels, without trying them all.
class Selectors {
 public:
  void add(const Workload& workload, std::size_t place) {
    const auto& all = workload.selector.requirements;
    const auto demand = std::ranges::find(all, Operator::kIn, &Requirement::op);
    if (demand == all.end()) return places_[{workload.name_space, {}, {}}].push_back(place);
    for (const Symbol value : demand->values) places_[{workload.name_space, demand->key, value}].push_back(place);
  }

  bool empty() const { return places_.empty(); }

  /// The first of `workloads` that matches and is `wanted`.
  template <class Wanted>
  std::optional<std::size_t> find(std::span<const Workload> workloads, Symbol name_space, const Labels& labels,
                                  const Wanted& wanted) const {
    std::optional<std::size_t> first;
    const auto look_under = [&](Symbol key, Symbol value) {
      const auto* places = find_in(places_, {name_space, key, value});
      if (places == nullptr) return;
      for (const std::size_t place : *places) {
        if (place < first.value_or(SIZE_MAX) && workloads[place].selector.matches(labels) && wanted(workloads[place]))
          first = place;
      }
    };
    if (places_.empty()) return first;
    look_under({}, {});
    for (const auto& [key, value] : labels) look_under(key, value);
    return first;
  }

 private:
  absl::flat_hash_map<std::tuple<Symbol, Symbol, Symbol>, std::vector<std::size_t>> places_;
};

Workload replica_set_of(const Workload& deployment, Symbol name, Symbol hash) {
  Workload replica_set = deployment;
  replica_set.id = {OwnerKind::kReplicaSet, name};
  replica_set.owner = deployment.id;
  replica_set.is_changed = replica_set.is_scaled = false;
  replica_set.previous.reset();
  replica_set.strategy = {};
  if (hash.empty()) return replica_set;
  replica_set.pod_labels[names::kTemplateHash] = hash;
  replica_set.selector.requirements.push_back({names::kTemplateHash, Operator::kIn, {hash}});
  return replica_set;
}

class Adopter {
 public:
  explicit Adopter(Cluster& cluster) : cluster_(cluster), workloads_(cluster.workloads) {
    for (std::size_t place = 0; place < workloads_.size(); ++place) {
      const Workload& each = workloads_[place];
      names_.emplace(each.name_space, each.id);
      if (each.terminating || each.selector.empty()) continue;
      if (each.id.kind == OwnerKind::kDeployment) {
        deployments_.add(each, place);
      } else if (each.replicas > 0 || each.id.kind == OwnerKind::kDaemonSet) {
        pod_owners_.add(each, place);
      }
    }
  }

  void run() {
    for (Workload& each : workloads_) adopt_replica_set(each);
    for (Pod& pod : cluster_.pods) {
      const OwnerKind kind = pod.pod_template->owner.kind;
      if (kind == OwnerKind::kNone && pod.is_active()) adopt_pod(pod);
      if (kind == OwnerKind::kReplicaSet && !pod.finished && !deployments_.empty()) infer_replica_set(pod);
    }
    choose_replica_sets();
  }

 private:
  void adopt_replica_set(Workload& orphan) {
    if (orphan.id.kind != OwnerKind::kReplicaSet || orphan.owner.kind != OwnerKind::kNone) return;
    if (const auto place =
            deployments_.find(workloads_, orphan.name_space, orphan.pod_labels, [](const Workload&) { return true; }))
      orphan.owner = workloads_[*place].id;
  }

  void adopt_pod(Pod& pod) {
    const auto is_its_own = [&](const Workload& each) {
      return each.id.kind != OwnerKind::kStatefulSet || parse_ordinal(pod.name, each.id.name).has_value();
    };
    const PodTemplate& orphan = *pod.pod_template;
    const auto place = pod_owners_.find(workloads_, orphan.name_space, orphan.labels, is_its_own);
    if (!place || pod.is_mirror) return;
    pod.pod_template = changed_template(orphan, [&](PodTemplate& own) { own.owner = workloads_[*place].id; });
  }

  /// `kubectl get deploy,pods` leaves the ReplicaSets out.
  void infer_replica_set(const Pod& pod) {
    const PodTemplate& example = *pod.pod_template;
    if (!names_.emplace(example.name_space, example.owner).second) return;
    const auto is_named_after = [&](const Workload& each) {
      const std::string_view name = example.owner.name.text();
      return name == each.id.name.text() || name.substr(0, name.rfind('-')) == each.id.name.text();
    };
    const auto place = deployments_.find(workloads_, example.name_space, example.labels, is_named_after);
    if (!place) return;
    const Workload& deployment = workloads_[*place].previous ? *workloads_[*place].previous : workloads_[*place];
    Workload inferred = replica_set_of(deployment, example.owner.name, example.labels.get(names::kTemplateHash));
    inferred.created = pod.created;
    if (!could_be_made_from(pod, deployment)) {
      inferred.pod_spec = example.spec;
      inferred.pod_labels = example.labels;
      inferred.digest = 0;
    }
    workloads_.push_back(std::move(inferred));
  }

  void choose_replica_sets() {
    absl::flat_hash_map<WorkloadName, std::vector<std::size_t>> revisions;
    const std::size_t given = workloads_.size();
    for (std::size_t place = 0; place < given; ++place)
      revisions[{workloads_[place].name_space, workloads_[place].owner}].push_back(place);
    for (std::size_t place = 0; place < given; ++place) {
      Workload& deployment = workloads_[place];
      if (deployment.id.kind != OwnerKind::kDeployment) continue;
      const Workload* newest = nullptr;
      for (const std::size_t each : revisions[{deployment.name_space, deployment.id}]) {
        Workload& revision = workloads_[each];
        if (revision.gang_minimum == 0) revision.gang_minimum = deployment.gang_minimum;
        if (deployment.has_template_of(revision) && (newest == nullptr || revision.created > newest->created))
          newest = &revision;
      }
      if (newest != nullptr) {
        deployment.replica_set = newest->id.name;
      } else {
        add_replica_set(deployment);
      }
    }
  }

  /// It has the Deployment's own name, unless an older one does. A paused one does not exist until it is resumed.
  void add_replica_set(Workload& deployment) {
    constexpr std::size_t kLongestLabel = 63;
    const bool is_taken = names_.contains({deployment.name_space, {OwnerKind::kReplicaSet, deployment.id.name}});
    const std::string name = fmt::format("{}{}", deployment.id.name.text(), is_taken ? "-new" : "");
    deployment.replica_set = Symbol(name);
    Workload made = replica_set_of(deployment, Symbol(name), Symbol(std::string_view(name).substr(0, kLongestLabel)));
    made.strategy.is_paused = deployment.strategy.is_paused;
    workloads_.push_back(std::move(made));
  }

  Cluster& cluster_;
  std::vector<Workload>& workloads_;
  absl::flat_hash_set<WorkloadName> names_;  ///< Of the workloads, and of the ReplicaSets that pods name.
  Selectors deployments_;
  Selectors pod_owners_;
};

}  // namespace

void adopt(Cluster& cluster) {
  if (!cluster.workloads.empty()) Adopter(cluster).run();
}

}  // namespace berth::control
