#include "host/manifest/scale.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/manifest/workloads.h"

namespace berth {
namespace {

OwnerKind scalable_kind(std::string_view word) {
  using enum OwnerKind;
  const std::string typed(word.substr(0, word.find('.')));
  for (const auto& [kind, short_name] : {std::pair{kDeployment, "deploy"},
                                         {kReplicaSet, "rs"},
                                         {kStatefulSet, "sts"},
                                         {kReplicationController, "rc"},
                                         {kJob, "job"}}) {
    const std::string full(kind_name(kind));
    for (const std::string& name : {full, full + "s", std::string(short_name)}) {
      if (absl::EqualsIgnoreCase(typed, name)) return kind;
    }
  }
  throw InputError(
      fmt::format("\"{}\" is not deployment, replicaset, statefulset, replicationcontroller or job", word));
}

Workload& find_workload(const Owner& id, Symbol usual_namespace, const Inventory& inventory) {
  if (const PlacedWorkload* found = inventory.workloads.find({usual_namespace, id})) return *found->workload;
  std::vector<Workload*> found;
  for (const PlacedWorkload& each : inventory.workloads.items()) {
    if (each.workload->id == id) found.push_back(each.workload.get());
  }
  if (found.size() == 1) return *found.front();
  throw InputError(fmt::format("{} {} is {}", kind_name(id.kind), id.name.text(),
                               found.empty() ? "not in the input" : "in several namespaces; choose one with -n"));
}

/// In the order in which their controller would delete them.
std::vector<Pod*> active_pods_of(const Workload& workload, Inventory& inventory) {
  std::vector<Pod*> pods;
  absl::flat_hash_map<Symbol, int> pods_on;
  for (PodObject& object : inventory.pods) {
    const PodTemplate& from = *object.pod.pod_template;
    if (from.name_space != workload.name_space || !object.pod.is_active()) continue;
    const PlacedWorkload* owner = inventory.workloads.find({from.name_space, from.owner});
    if (from.owner != workload.id && (owner == nullptr || owner->workload->owner != workload.id)) continue;
    ++pods_on[pods.emplace_back(&object.pod)->node];
  }
  std::ranges::stable_sort(pods, {}, [&](const Pod* pod) {
    return std::tuple(!pod->node.empty(), pod->health, -pods_on[pod->node], -pod->created);
  });
  return pods;
}

}  // namespace

void scale_workload(std::string_view request, Symbol usual_namespace, Inventory& inventory) {
  const std::size_t slash = request.find('/');
  const std::size_t equals = request.rfind('=');
  const std::int64_t count = parse_integer(request.substr(equals + 1)).value_or(-1);
  if (equals == std::string_view::npos || slash > equals || count < 0 || count > INT32_MAX) {
    throw InputError(fmt::format("\"{}\" is not KIND/NAME=COUNT", request));
  }
  const Owner id{scalable_kind(request.substr(0, slash)), Symbol(request.substr(slash + 1, equals - slash - 1))};
  Workload& workload = find_workload(id, usual_namespace, inventory);
  if (inventory.workloads.find({workload.name_space, workload.owner}) != nullptr) {
    throw InputError(
        fmt::format("{} {} would undo it; scale that", kind_name(workload.owner.kind), workload.owner.name.text()));
  }
  workload.replicas = static_cast<std::int32_t>(count);
  workload.is_scaled = true;

  const std::vector<Pod*> pods = active_pods_of(workload, inventory);
  for (std::int64_t index = 0; index < std::ssize(pods); ++index) {
    pods[index]->finished =
        id.kind == OwnerKind::kStatefulSet ? is_out_of_range(*pods[index], workload) : index < std::ssize(pods) - count;
    pods[index]->is_what_if = pods[index]->finished;  // Which outdates its budget's status.
  }
}

}  // namespace berth
