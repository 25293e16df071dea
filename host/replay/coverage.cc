#include "host/replay/coverage.h"

#include "host/queue/membership.h"

namespace berth::replay {
namespace {

void check_pod(const Pod& pod, const EncodedPod& encoded, const Tables& tables) {
  if (!pod.pod_template->gang.empty()) throw NotCovered("the queue has a gang");
  if (!pod.nominated.empty()) throw NotCovered("a pod has a nominated node");
  if (encoded.filter_states) throw NotCovered("a pod has volumes or devices, or needs another host filter");
  if (encoded.refusal && encoded.refusal->outcome == Outcome::kNotModelled) throw NotCovered("a pod is not modelled");
  if (encoded.refusal && pod.is_ordered) throw NotCovered(std::string(describe(End::kStatefulSetWaits)));
  if (encoded.refusal) return;
  if (encoded.needs_host_filters) throw NotCovered("an extender or a custom plugin has a say");
  if (tables.shapes[encoded.shape].needs_integers) throw NotCovered("a node has more than 2^46 of a resource");
}

/// The ordinary solver reports a sum that overflows, and the kernel does not look.
void check_sums(const EncodedQueue& queue) {
  constexpr double kSafe = 0x1p60;
  double sum = -static_cast<double>(std::ranges::min(queue.tables().columns));
  for (std::int32_t position = 0; position < queue.size(); ++position) {
    for (const Charge::Part part : queue[position].footprint.charge.parts) sum += static_cast<double>(part.amount);
  }
  if (sum > kSafe) throw NotCovered("the requests add up to more than 2^60");
}

}  // namespace

void check_resources(const Cluster& cluster) {
  constexpr std::size_t kMostResources = 64;
  absl::flat_hash_set<Symbol> names;
  for (const NodePtr& node : cluster.nodes) {
    for (const auto& [name, quantity] : node->allocatable) names.insert(name);
  }
  if (names.size() > kMostResources) throw NotCovered("the nodes offer more than 64 kinds of resource");
}

void check_coverage(const Cluster& cluster, std::span<const Pod* const> pods, const EncodedQueue& queue) {
  if (std::ranges::any_of(cluster.workloads, &Workload::is_played)) throw NotCovered("a workload rolls out");
  if (std::ranges::any_of(pods, [&](const Pod* each) { return queue::needs_admission(*each, *cluster.queues); }))
    throw NotCovered("a workload waits in one of Kueue's queues");
  for (std::int32_t position = 0; position < queue.size(); ++position)
    check_pod(*pods[position], queue[position], queue.tables());
  check_sums(queue);
}

Term::Role role_of(const TopologyTerm& term) {
  using Role = TopologyTerm::Role;
  if (term.filters() && std::ranges::count(term.sources, -1, &CounterWeight::weight) > 0)
    throw NotCovered("an anti-affinity term selects pods by NotIn alone");
  switch (term.role) {
    case Role::kPorts:
    case Role::kAntiAffinity:
    case Role::kExistingAntiAffinity:
      return term.topology->grain == Topology::Grain::kNode ? Term::Role::kExcludesNode : Term::Role::kExcludesDomain;
    case Role::kHardSpread: return Term::Role::kHardSpread;
    case Role::kSoftSpread: return Term::Role::kSoftSpread;
    case Role::kAffinity:
    case Role::kPreference: break;
  }
  throw NotCovered("pod affinity or preferred anti-affinity applies to a pod");
}

std::string_view describe(End end) {
  switch (end) {
    case End::kMayPreempt: return "a pod that does not fit may preempt";
    case End::kStatefulSetWaits: return "a StatefulSet waits for one of its pods";
    case End::kOutOfCells: return "a workload's nodes hold too many different numbers of its pods";
    case End::kFinished: break;
  }
  return {};
}

}  // namespace berth::replay
