#include "host/control/stateful_set.h"

#include <fmt/format.h>

#include <map>

#include "host/rules/ordinal_order.h"

namespace berth::control {
namespace {

bool is_below_partition(std::int64_t ordinal, const Workload& set) {
  return set.strategy.type == UpdateStrategy::Type::kRollingUpdate &&
         ordinal - set.first_ordinal < set.strategy.partition;
}

bool is_in_range(std::int64_t ordinal, const Workload& set) {
  return ordinal >= set.first_ordinal && ordinal - set.first_ordinal < set.replicas;
}

bool is_gang_member(const Pod& pod, const Cluster& cluster) {
  const Gang* gang = find_in(cluster.gangs, gang_key(pod));
  return gang != nullptr && !gang->asks_nothing();
}

/// Whether higher ordinals must wait for it. They need not for a pod that goes into the same queue as they do, where
/// OrdinalOrder sees to it.
bool holds_up(const Pod& pod, bool is_queued, const PodStore& store) {
  const Phase phase = store.phase(pod);
  if (phase == Phase::kPending)
    return !is_queued || pod.health != Health::kReady || is_gang_member(pod, store.context().cluster);
  return phase == Phase::kRefused || phase == Phase::kUnschedulable || phase == Phase::kNotReady;
}

/// The highest ordinal that is still to be updated, once all above it are ready.
const Pod* next_to_update(const std::map<std::int64_t, const Pod*>& pods, const Workload& set, const PodStore& store) {
  for (auto each = pods.rbegin(); each != pods.rend(); ++each) {
    const auto [ordinal, pod] = *each;
    if (!is_in_range(ordinal, set)) continue;
    if (is_held_back(*pod, set)) break;
    if (pod->is_outdated && !pod->terminating) return pod;
    if (store.phase(*pod) != Phase::kReady) break;
  }
  return nullptr;
}

}  // namespace

bool is_held_back(const Pod& pod, const Workload& workload) {
  return workload.strategy.type == UpdateStrategy::Type::kOnDelete ||
         (workload.id.kind == OwnerKind::kStatefulSet && is_below_partition(pod.ordinal().value_or(0), workload));
}

Pod remake_stateful_pod(const Pod& gone, const Workload& set, PodStore& store) {
  PodFactory& factory = store.context().factory;
  const std::optional<std::int64_t> ordinal = gone.ordinal();
  if (!ordinal || !gone.is_outdated || !is_below_partition(*ordinal, set))
    return factory.make(set, {gone.name, ordinal, {}, &gone});
  return factory.make_again(gone);
}

void create_in_order(std::vector<NewPod> pods, const Workload& set, PodStore& store) {
  const bool are_replacements = std::ranges::any_of(pods, &NewPod::forerunner);
  // Other workloads' replacements take their share of a quota before a higher ordinal can.
  const bool competes_for_quota = are_replacements && store.context().quotas.contains(set.name_space);
  const Pod* obstacle = nullptr;
  const auto note = [&](const Pod& pod, bool is_queued) {
    if (set.is_ordered && pod.ordinal() && holds_up(pod, is_queued, store) &&
        (obstacle == nullptr || pod.ordinal() < obstacle->ordinal()))
      obstacle = &pod;
  };
  for (const std::span<const Pod* const> some : {store.context().index.unready_pods_of(set), store.made_for(set)}) {
    for (const Pod* each : some) {
      note(*each, store.has_made(*each));
      if (store.phase(*each) == Phase::kWaiting && each->pod_template->refusal)
        pods.push_back({with_refusal(*each, nullptr), each});
    }
  }
  const auto ordinal_of = [](const NewPod& each) { return each.pod.ordinal(); };
  if (!std::ranges::is_sorted(pods, {}, ordinal_of)) std::ranges::stable_sort(pods, {}, ordinal_of);
  for (auto& [pod, forerunner] : pods) {
    const bool has_waited = forerunner != nullptr && store.phase(*forerunner) == Phase::kWaiting;
    pod.is_ordered = set.is_ordered;
    if (obstacle != nullptr && obstacle->ordinal() < pod.ordinal()) {
      if (!has_waited) store.create(with_refusal(std::move(pod), OrdinalOrder::waiting_for(*obstacle)), forerunner);
      continue;
    }
    if (has_waited) store.remove(*forerunner);
    note(store.create(std::move(pod), forerunner), !competes_for_quota);
  }
}

void sync_stateful_set(const Workload& set, PodStore& store) {
  std::map<std::int64_t, const Pod*> pods;
  std::int64_t missing = set.replicas;
  for (const Pod* each : store.pods_of(set)) {
    const std::optional<std::int64_t> ordinal = each->ordinal();
    if (ordinal) pods.emplace(*ordinal, each);
    missing -= !ordinal || is_in_range(*ordinal, set) ? 1 : 0;
  }
  store.expect_room_for(missing);
  std::vector<NewPod> added;
  for (std::int64_t ordinal = set.first_ordinal; std::ssize(added) < missing; ++ordinal) {
    std::string name = fmt::format("{}-{}", set.id.name.text(), ordinal);
    if (pods.contains(ordinal) || !store.take_name(set.name_space, name)) continue;
    const bool is_old = set.is_changed && set.previous && is_below_partition(ordinal, set);
    added.push_back({store.context().factory.make(is_old ? *set.previous : set, {std::move(name), ordinal})});
  }
  const std::size_t made_before = store.made_for(set).size();
  create_in_order(std::move(added), set, store);

  const auto is_ready = [&](const auto& each) {
    return !is_in_range(each.first, set) || store.phase(*each.second) == Phase::kReady;
  };
  const bool has_new_pods = store.made_for(set).size() > made_before;
  if (!set.is_played() || (set.is_ordered && (has_new_pods || !std::ranges::all_of(pods, is_ready)))) return;
  for (const auto& [ordinal, pod] : pods) {
    if (!is_in_range(ordinal, set) && !pod->terminating) store.remove(*pod);
  }
  for (const Pod* each : store.made_for(set).subspan(made_before)) pods[*each->ordinal()] = each;
  if (const Pod* outdated = set.is_changed ? next_to_update(pods, set, store) : nullptr) {
    store.remove(*outdated);
    create_in_order({{remake_stateful_pod(*outdated, set, store), outdated}}, set, store);
  }
}

}  // namespace berth::control
