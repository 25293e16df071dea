#include "host/replay/kinds.h"

#include "host/base/find_in.h"
#include "host/control/workload_index.h"
#include "host/replay/coverage.h"

namespace berth::replay {
namespace {

/// A row is built by scoring every node. If that serves too few pods, the ordinary solver's shortlists are quicker.
void check_likeness(const QueueInput& input) {
  constexpr std::int64_t kScoresForOneObject = 500;
  absl::flat_hash_set<std::int32_t> kinds;
  for (std::int32_t position = 0; position < input.queue.size(); ++position) {
    const EncodedPod& pod = input.queue[position];
    if (!pod.refusal && input.queue.notes(pod.shape).pinned_to == kNoNode) kinds.insert(pod.kind);
  }
  const std::int64_t nodes = input.state.nodes().node_count();
  if (std::ssize(kinds) * nodes > kScoresForOneObject * (nodes + input.queue.size()))
    throw NotCovered("few of the pods are alike");
}

/// A quota may admit a new node's pod only when other new nodes are missing.
void check_quotas(const QueueInput& input, std::span<const Kind> kinds) {
  const auto is_over_quota = [](const Pod* pod) {
    return pod->pod_template->refusal && pod->pod_template->refusal->outcome == Outcome::kQuotaExceeded;
  };
  if (std::ranges::any_of(kinds, [](const Kind& each) { return each.comes_with != kNoNode; }) &&
      std::ranges::any_of(input.pods, is_over_quota))
    throw NotCovered("added nodes bring pods, and a quota is used up");
}

/// For each pod, what follows if it fits nowhere.
std::vector<End> list_consequences(const QueueInput& input) {
  absl::flat_hash_set<std::pair<Symbol, Owner>> ordered;
  for (const Pod* pod : input.pods) {
    if (pod->is_ordered) ordered.emplace(pod->pod_template->name_space, pod->pod_template->owner);
  }
  std::vector<End> ends;
  std::int32_t lowest = input.state.lowest_priority();
  for (const Pod* pod : input.pods) {
    const PodTemplate& from = *pod->pod_template;
    const bool may_preempt =
        from.priority > lowest && from.may_preempt && input.config.profile_of(*from.spec).preempts();
    ends.push_back(may_preempt                                       ? End::kMayPreempt
                   : ordered.contains({from.name_space, from.owner}) ? End::kStatefulSetWaits
                                                                     : End::kFinished);
    lowest = std::min(lowest, from.priority);  // No shuffle puts it after a pod of another priority.
  }
  return ends;
}

/// Gives each counter room for all the pods that could be added to it.
void make_room_in_logs(JobArrays& arrays) {
  std::vector<std::int64_t> sizes(arrays.counters.size());
  for (const Kind& kind : arrays.kinds) {
    for (const std::int32_t counter : slice<const std::int32_t>(arrays.counted_in, kind.counted_in))
      sizes[counter] += kind.pods;
  }
  constexpr std::int64_t kMostEntries = std::int64_t{1} << 24;
  for (std::size_t counter = 0; counter < sizes.size(); ++counter) {
    if (arrays.log_entries + sizes[counter] > kMostEntries) throw NotCovered("very many selectors match the same pods");
    arrays.counters[counter].log = std::exchange(arrays.log_entries, arrays.log_entries + sizes[counter]);
  }
}

}  // namespace

void write_kinds(const QueueInput& input, RuleWriter& rules, JobArrays& arrays) {
  check_likeness(input);
  using Rules = std::tuple<bool, ShapeId, TopologyRulesId>;
  const auto rules_of = [](const EncodedPod& pod) { return pod.refusal ? Rules{} : Rules{true, pod.shape, pod.rules}; };
  absl::flat_hash_map<Rules, Kind> written;
  for (std::int32_t position = 0; position < input.queue.size(); ++position) {
    const auto [entry, is_new] = written.try_emplace(rules_of(input.queue[position]));
    if (is_new) entry->second = rules.write(input.queue[position], input.pods[position]->spec());
  }

  using Charges = std::vector<std::pair<Column, std::int64_t>>;
  absl::flat_hash_map<std::tuple<Rules, Charges, std::vector<std::int32_t>, NodeId, End>, KindId> ids;
  const auto kind_of = [&](const EncodedPod& pod, NodeId comes_with, End on_failure) {
    Charges charges;
    for (const auto [column, amount] : pod.footprint.charge.parts) charges.emplace_back(column, amount);
    const std::vector<std::int32_t> counters = rules.counters_of(pod.footprint.pod_class);
    const auto [entry, is_new] =
        ids.try_emplace({rules_of(pod), charges, counters, comes_with, on_failure}, next_id(ids));
    if (!is_new) return entry->second;
    Kind& kind = arrays.kinds.emplace_back(written.at(rules_of(pod)));
    kind.comes_with = comes_with;
    kind.on_failure = on_failure;
    kind.charges = appended(arrays.charges, [&] {
      for (const auto& [column, amount] : charges) arrays.charges.push_back({column, amount});
    });
    kind.counted_in =
        appended(arrays.counted_in, [&] { std::ranges::copy(counters, std::back_inserter(arrays.counted_in)); });
    return entry->second;
  };

  const std::vector<End> consequences = list_consequences(input);
  absl::flat_hash_map<std::tuple<const EncodedPod*, NodeId, End>, KindId> known;
  for (std::int32_t position = 0; position < input.queue.size(); ++position) {
    const Pod& pod = *input.pods[position];
    const NodeId* home = pod.is_what_if ? find_in(input.optional_nodes, control::home_of(pod)) : nullptr;
    const auto [entry, is_new] =
        known.try_emplace({&input.queue[position], home != nullptr ? *home : kNoNode, consequences[position]});
    if (is_new) entry->second = kind_of(input.queue[position], std::get<NodeId>(entry->first), consequences[position]);
    ++arrays.kinds[arrays.pods.emplace_back(entry->second)].pods;
  }
  check_quotas(input, arrays.kinds);
  make_room_in_logs(arrays);
}

}  // namespace berth::replay
