#include "host/manifest/load.h"

#include <fmt/format.h>

#include "host/control/apply.h"
#include "host/control/claims.h"
#include "host/control/device_claims.h"
#include "host/control/feature_gates.h"
#include "host/control/pod_store.h"
#include "host/control/scale.h"
#include "host/manifest/read_paths.h"
#include "host/manifest/submissions.h"

namespace berth {
namespace {

Inventory read_all(const LoadOptions& options, Problems& problems) {
  Inventory inventory;
  PodPools pools;
  if (options.read_first) inventory.add(options.read_first());
  read_paths(options.paths, options.recursive,
             {.default_namespace = Symbol(options.default_namespace),
              .keep = options.keep,
              .on_progress = options.on_progress},
             pools, inventory, problems);
  return inventory;
}

Rules rules_of(const Inventory& inventory) {
  std::int32_t minor = 0;
  for (const NodePtr& node : inventory.nodes.items()) minor = std::max(minor, node->kubelet_minor);
  if (inventory.server_minor > 0) minor = inventory.server_minor;
  return minor > 0 ? Rules::nearest_to(minor) : Rules{};
}

/// What an API server has stored shows that it has the feature on, and stays.
void drop_later_features(Inventory& inventory, Cluster& cluster, Rules rules) {
  if (rules.has(Since::kPodLevelResources)) return;
  const auto drop = [rules](const auto& spec) { return control::without_later_features(spec, rules); };
  std::vector<std::reference_wrapper<Pod>> new_pods;
  for (const auto& [place, origin] : inventory.new_pods) new_pods.emplace_back(inventory.pods[place]);
  change_specs(new_pods, drop);
  for (Workload& each : cluster.workloads) {
    if (!each.from_server && !(each.previous && each.previous->pod_spec != drop(each.previous->pod_spec)))
      each.pod_spec = drop(each.pod_spec);
  }
}

/// The new pods are still as they were written.
Cluster as_cluster(Inventory& inventory, const LoadOptions& options) {
  const std::shared_ptr<Storage> storage = std::move(inventory.storage).finish();
  Cluster cluster{
      .nodes = inventory.nodes.items(),
      .namespaces = inventory.namespaces.items(),
      .services = inventory.services.items(),
      .budgets = inventory.budgets.items(),
      .gangs = std::move(inventory.gangs),
      .devices = std::make_shared<const Devices>(std::move(inventory.devices)),
      .resource_claims = std::move(inventory.resource_claims),
      .workloads = std::move(inventory.workloads).take(),
      .admission = {inventory.priority_classes.items(), inventory.runtime_classes.items(),
                    inventory.limit_ranges.items(), inventory.quotas.items(), options.tolerates_extended_resources}};
  if (inventory.queues.are_enforced) submit_workloads(cluster.workloads, inventory.pods, inventory.queues);
  // A dump has the pods that its operators have made.
  std::erase_if(cluster.workloads, [&](const Workload& each) {
    const bool waits_in_a_queue = inventory.queues.are_enforced && each.suspended_replicas > 0;
    return each.from_server && !waits_in_a_queue &&
           (each.id.kind == OwnerKind::kOther || each.kind.text() == "CronJob");
  });
  control::bind_immediate_claims(*storage);
  cluster.storage = storage;
  return cluster;
}

/// Moves the inventory's pods to the cluster, and admits those that are new.
void take_pods(Inventory& inventory, Cluster& cluster, Problems& problems) {
  cluster.pods = std::move(inventory.pods);
  if (inventory.queues.are_enforced) submit_pods(cluster.pods, inventory.queues);
  if (inventory.new_pods.empty() && cluster.workloads.empty()) return;
  control::infer_admission(cluster);

  Admission admission(cluster);
  std::shared_ptr<Storage> storage;
  for (const auto& [place, origin] : inventory.new_pods) {
    Pod& pod = cluster.pods[place];
    if (pod.finished) continue;
    try {
      admission.admit(pod.pod_template);
    } catch (const InputError& refusal) {
      problems.add(fmt::format("{}: Pod {}: spec.{}", origin.to_string(), pod.full_name(), refusal.what()));
    }
    control::add_claims(pod, *cluster.storage);
    if (!pod.pod_template->new_claims) continue;
    if (!storage) storage = std::make_shared<Storage>(*cluster.storage);
    control::store_claims(pod, *storage);
  }
  if (!storage) return;
  control::bind_immediate_claims(*storage);
  cluster.storage = std::move(storage);
}

void scale_workloads(const LoadOptions& options, Cluster& cluster) {
  try {
    for (const std::string& each : options.scales)
      control::scale_workload(each, Symbol(options.default_namespace), cluster.workloads);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--scale: {}", error.what()));
  }
}

/// Copies of the pods have no workload, so they name its queue themselves.
void label_with_queues(Cluster& sample) {
  const control::WorkloadIndex index(sample);
  for (Pod& pod : sample.pods) {
    const Workload* top = index.top_of(pod);
    if (top == nullptr || top->submission.local_queue.empty()) continue;
    pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& own) {
      own.labels[kQueueNameLabel] = top->submission.local_queue;
      own.asks_for_topology = !top->submission.unmodelled_field.empty();
    });
  }
}

/// The sample's pods, made in a cluster of their own that has the real one's policy, but no nodes and no quotas.
std::vector<Pod> make_sample(const LoadOptions& options, Inventory& inventory, Cluster& cluster, Rules rules) {
  Problems problems;
  inventory.queues = *cluster.queues;
  Cluster sample = as_cluster(inventory, options);
  drop_later_features(inventory, sample, rules);
  sample.nodes.clear();
  sample.namespaces = cluster.namespaces;
  sample.admission = cluster.admission;
  sample.admission.quotas.clear();
  for (Workload& each : sample.workloads) {
    if (each.id.kind == OwnerKind::kDaemonSet)
      problems.add(each.describe() + ": has one pod a node, so it cannot be copied; give it with -f");
    const bool is_gang = !each.gang.empty() || each.gang_minimum > 1;
    if (inventory.pods.empty() && sample.workloads.size() == 1 && !is_gang) each.replicas = 1;
    each.is_ordered = false;
  }
  take_pods(inventory, sample, problems);
  std::vector<std::string> warnings;
  control::start_controllers(sample, problems, warnings);
  problems.throw_if_any();
  if (sample.pods.empty()) throw InputError(options.sample_path + ": has no pod, and no workload that makes one");
  if (cluster.queues->are_enforced) label_with_queues(sample);
  std::ranges::copy(sample.controllers, std::back_inserter(cluster.controllers));
  cluster.gangs.insert(sample.gangs.begin(), sample.gangs.end());
  return std::move(sample.pods);
}

std::string name_a_few(std::span<const std::string> names) {
  constexpr std::size_t kNamed = 3;
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), kNamed)), ", "),
                     names.size() > kNamed ? fmt::format(" and {} more", names.size() - kNamed) : "");
}

}  // namespace

Loaded load_cluster(const LoadOptions& options) {
  Problems problems;
  Inventory inventory = read_all(options, problems);
  std::optional<Inventory> sample;
  if (!options.sample_path.empty()) {
    sample = read_all({{options.sample_path}, false, options.default_namespace, options.keep}, problems);
    inventory.adopt_surroundings_of(*sample);
  }
  problems.throw_if_any();

  Queues& queues = inventory.queues;
  queues.are_enforced = options.admits_queues && !(queues.cluster_queues.empty() && queues.local_queues.empty());
  queues.backfill = options.backfill;
  Loaded loaded{as_cluster(inventory, options)};
  loaded.rules = options.rules.value_or(rules_of(inventory));
  drop_later_features(inventory, loaded.cluster, loaded.rules);
  take_pods(inventory, loaded.cluster, problems);
  scale_workloads(options, loaded.cluster);
  std::vector<std::string> warnings;
  control::start_controllers(loaded.cluster, problems, warnings);
  problems.throw_if_any();
  for (const Workload& each : loaded.cluster.workloads) {
    if (queues.are_enforced || each.id.kind == OwnerKind::kJob) queues.put(each);
  }
  if (const std::string first = options.admits_queues && !queues.are_enforced ? find_submitted(loaded.cluster) : "";
      !first.empty())
    warnings.push_back(first + ": names a queue, but the input has none of Kueue's queues, so no quota is applied");
  loaded.cluster.queues = std::make_shared<const Queues>(std::move(queues));
  if (sample) loaded.sample = make_sample(options, *sample, loaded.cluster, loaded.rules);
  control::note_device_gaps(loaded.cluster);
  if (loaded.rules.has(Since::kClassesServeExtendedResources))
    control::serve_extended_resources(loaded.cluster, loaded.sample);

  const auto lacks_its_gang = [&gangs = loaded.cluster.gangs](const Pod& pod) {
    return !pod.pod_template->gang.empty() && !gangs.contains(gang_key(pod));
  };
  for (const std::string& each : inventory.unread_kinds) {
    const bool is_kueues = each.find("kueue.x-k8s.io") != std::string::npos;
    if (is_kueues ? loaded.cluster.queues->are_enforced : std::ranges::any_of(loaded.cluster.pods, lacks_its_gang))
      inventory.note_slips({&each, 1});
  }
  inventory.note_slips(warnings);
  loaded.warnings = inventory.slips;
  std::ranges::copy(inventory.skipped_files, std::back_inserter(loaded.warnings));
  if (!inventory.unseen.empty())
    loaded.warnings.push_back(fmt::format("the future pods of {} are not counted", name_a_few(inventory.unseen)));
  return loaded;
}

QueueSettings load_queue_settings(const std::string& path) {
  Problems problems;
  const Inventory inventory = read_all({{path}}, problems);
  problems.throw_if_any();
  if (!inventory.queues.settings.is_stated) throw InputError(path + ": has no Configuration of config.kueue.x-k8s.io");
  return inventory.queues.settings;
}

}  // namespace berth
