#include "host/manifest/load.h"

#include <fmt/format.h>

#include "host/manifest/read_paths.h"
#include "host/manifest/scale.h"
#include "host/manifest/workloads.h"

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

void admit_pods(Inventory& inventory, Admission& admission, Problems& problems) {
  for (PodObject& object : inventory.pods) {
    if (object.admitted || object.pod.finished) continue;
    try {
      admission.admit(object.pod.pod_template);
      inventory.storage.add_claims_of(object.pod);
    } catch (const InputError& refusal) {
      problems.add(fmt::format("{}: Pod {}/{}: spec.{}", object.origin.to_string(),
                               object.pod.pod_template->name_space.text(), object.pod.name, refusal.what()));
    }
  }
}

/// Each workload's new pods take its place among the pods that were read.
std::vector<Pod> merge_pods(Inventory& inventory, Expansion& expansion) {
  std::size_t total = inventory.pods.size();
  for (const std::vector<Pod>& made : expansion.new_pods) total += made.size();
  std::vector<Pod> pods;
  pods.reserve(total);
  std::size_t taken = 0;
  const auto take_until = [&](std::size_t end) {
    for (; taken < end; ++taken, inventory.pods.pop_front()) {
      Pod& pod = inventory.pods.front().pod;
      if (expansion.superseded.empty() ||
          !expansion.superseded.contains({pod.pod_template->name_space, pod.pod_template->owner})) {
        pods.push_back(std::move(pod));
      }
    }
  };
  for (std::size_t index = 0; index < expansion.new_pods.size(); ++index) {
    take_until(inventory.workloads.items()[index].pods_before);
    std::ranges::move(std::exchange(expansion.new_pods[index], {}), std::back_inserter(pods));
  }
  take_until(taken + inventory.pods.size());
  return pods;
}

void scale_workloads(const LoadOptions& options, Inventory& inventory) {
  try {
    for (const std::string& each : options.scales) scale_workload(each, Symbol(options.default_namespace), inventory);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--scale: {}", error.what()));
  }
}

Inventory read_sample(const LoadOptions& options, Inventory& inventory, Problems& problems) {
  if (options.sample_path.empty()) return {};
  Inventory sample = read_all({{options.sample_path}, false, options.default_namespace, options.keep}, problems);
  inventory.adopt_surroundings_of(sample);
  for (const PlacedWorkload& each : sample.workloads.items()) {
    if (each.workload->id.kind == OwnerKind::kDaemonSet)
      problems.add(each.workload->describe() + ": has one pod a node, so it cannot be copied; give it with -f");
  }
  if (sample.pods.empty() && sample.workloads.items().size() == 1)
    sample.workloads.items().front().workload->replicas = 1;
  return sample;
}

std::vector<Pod> admit_sample(const std::string& path, Inventory& sample, Admission& admission, Cluster& cluster) {
  Problems problems;
  admit_pods(sample, admission, problems);
  Expansion expansion = expand_workloads(sample, admission, problems);
  problems.throw_if_any();
  std::ranges::copy(expansion.controllers, std::back_inserter(cluster.controllers));
  std::vector<Pod> pods = merge_pods(sample, expansion);
  if (pods.empty()) throw InputError(path + ": has no pod, and no workload that makes one");
  return pods;
}

std::string name_a_few(std::span<const std::string> names) {
  constexpr std::size_t kNamed = 3;
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), kNamed)), ", "),
                     names.size() > kNamed ? fmt::format(" and {} more", names.size() - kNamed) : "");
}

void warn_of_what_is_left_out(const Inventory& inventory, Loaded& loaded) {
  if (!inventory.unseen.empty())
    loaded.warnings.push_back(fmt::format("the future pods of {} are not counted", name_a_few(inventory.unseen)));
  if (inventory.namespaces_with_quota.empty()) return;
  absl::flat_hash_set<Symbol> unnamed = inventory.namespaces_with_quota;
  std::vector<std::string> limited;
  for (const std::vector<Pod>* pods : {&loaded.cluster.pods, &loaded.sample}) {
    for (const Pod& pod : *pods) {
      if (pod.is_pending() && pod.uid == 0 && unnamed.erase(pod.pod_template->name_space) > 0)
        limited.emplace_back(pod.pod_template->name_space.text());
    }
  }
  if (!limited.empty())
    loaded.warnings.push_back("new pods are not checked against the ResourceQuota of namespace " + name_a_few(limited));
}

}  // namespace

Loaded load_cluster(const LoadOptions& options) {
  Problems problems;
  Inventory inventory = read_all(options, problems);
  Inventory sample = read_sample(options, inventory, problems);
  problems.throw_if_any();

  scale_workloads(options, inventory);
  Admission admission(inventory.priority_classes.items(), inventory.runtime_classes.items(),
                      inventory.limit_ranges.items());
  admit_pods(inventory, admission, problems);
  Expansion expansion = expand_workloads(inventory, admission, problems);
  problems.throw_if_any();
  inventory.note_slips(expansion.warnings);
  for (const std::vector<Pod>& made : expansion.new_pods) {
    for (const Pod& pod : made) inventory.storage.add_claims_of(pod);
  }

  Loaded loaded{{inventory.nodes.items(), merge_pods(inventory, expansion), inventory.namespaces.items(),
                 inventory.services.items(), std::move(expansion.controllers), inventory.budgets.items(),
                 std::move(inventory.gangs), std::move(inventory.storage).finish()},
                inventory.slips};
  for (const PlacedWorkload& each : inventory.workloads.items()) {
    loaded.cluster.scales[{each.workload->name_space, each.workload->id}] = {each.workload->replicas,
                                                                             each.workload->owner};
  }
  if (!options.sample_path.empty())
    loaded.sample = admit_sample(options.sample_path, sample, admission, loaded.cluster);
  warn_of_what_is_left_out(inventory, loaded);
  return loaded;
}

}  // namespace berth
