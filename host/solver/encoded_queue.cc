#include "host/solver/encoded_queue.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "host/base/prefetch.h"
#include "host/encode/pods/shape_writer.h"
#include "host/rules/pre_filter.h"

namespace berth {
namespace {

/// A spec is a tree of small allocations. Each level is fetched a few pods before the next one is
/// read from it, or encoding would spend most of its time waiting for memory.
void prefetch_ahead(std::span<const Pod* const> pods) {
  if (pods.size() <= 8) return;
  prefetch(pods[8]->pod_template.get(), sizeof(PodTemplate));
  prefetch(&pods[6]->spec(), sizeof(PodSpec));
  const auto fetch = [](const auto& list) { prefetch(list.data(), std::span(list).size_bytes()); };
  const auto for_each_term = [](const PodSpec& spec, const auto& visit) {
    if (spec.node_affinity.required) std::ranges::for_each(*spec.node_affinity.required, visit);
    for (const PreferredNodeTerm& each : spec.node_affinity.preferred) visit(each.term);
  };
  const PodSpec& far = pods[4]->spec();
  fetch(far.containers);
  fetch(far.tolerations);
  fetch(far.node_affinity.preferred);
  if (far.node_affinity.required) fetch(*far.node_affinity.required);
  for (const Container& container : pods[2]->spec().containers) prefetch(std::to_address(container.requests.begin()));
  for_each_term(pods[2]->spec(), [&](const NodeSelectorTerm& term) { fetch(term.on_labels); });
  for_each_term(pods[1]->spec(), [&](const NodeSelectorTerm& term) {
    for (const Requirement& requirement : term.on_labels) fetch(requirement.values);
  });
}

}  // namespace

EncodedQueue::EncodedQueue(std::span<const Pod* const> pods, ClusterState& state, const SchedulerConfig& config,
                           Options options)
    : options_(options), shapes_(config), rules_(state, shapes_, config) {
  const std::vector<const Pod*> examples = find_examples(pods);
  encode_shapes(examples, state, config);
  encode_topology_rules(examples, state.counters());
  state.nodes().fill(tables_);
  state.index().sets().fill(tables_);
  shapes_.fill(tables_);
}

/// One pod for each template.
std::vector<const Pod*> EncodedQueue::find_examples(std::span<const Pod* const> pods) {
  constexpr std::int32_t kEachAlone = -1;
  std::vector<const Pod*> examples;
  absl::flat_hash_map<const PodTemplate*, std::int32_t> seen;
  pod_at_.reserve(pods.size());
  for (const Pod* pod : pods) {
    if (!pod->nominated.empty()) {
      nominated_.push_back(next_id(pod_at_));
      top_nominee_priority_ = std::max<std::int64_t>(top_nominee_priority_, pod->pod_template->priority);
    }
    std::int32_t example = next_id(examples);
    if (pod->pod_template.use_count() > 1) {
      // A host filter may tell a template's pods apart by their names.
      const auto [entry, is_new] = seen.try_emplace(pod->pod_template.get(), example);
      if (is_new && host_filter_traits(*pod->pod_template)) entry->second = kEachAlone;
      if (entry->second != kEachAlone) example = entry->second;
    }
    pod_at_.push_back(example);
    if (pod_at_.back() == next_id(examples)) examples.push_back(pod);
  }
  return examples;
}

/// Shapes of some adjacent examples, before they are compared with the others.
struct EncodedQueue::Drafts {
  Range examples;
  ShapePools pools;
  std::vector<std::size_t> hashes;
};

EncodedQueue::Drafts EncodedQueue::draft(std::span<const Pod* const> examples, Range range, NodeLookup& nodes,
                                         ClusterState& state, const SchedulerConfig& config) {
  Drafts drafts{range};
  drafts.pools.reserve(range.size());
  for (std::int32_t index = range.begin; index < range.end; ++index) {
    prefetch_ahead(examples.subspan(index));
    const Pod& pod = *examples[index];
    EncodedPod& encoded = pods_[index];
    const PodSpec& spec = pod.spec();
    const PodRequests requests(spec);
    encoded.footprint.charge = requests.charge([&](Symbol name) { return nodes.resource(name).id; });
    encoded.footprint.is_gang_member = !pod.pod_template->gang.empty();
    encoded.footprint.priority = pod.pod_template->priority;
    const Profile& profile = config.profile_of(spec);
    CycleStates* states = (encoded.filter_states = CycleStates::of(pod, profile, state)).get();
    const auto host_problem = [states](Plugin plugin) { return states->refusal(plugin); };
    encoded.refusal =
        reason_not_to_try(pod, config, nodes.node_count(),
                          states != nullptr ? std::optional<PreFilterProblem>(host_problem) : std::nullopt);
    if (!encoded.has_shape()) continue;
    encoded.asks_about_others = rules_.asks_about_others(*pod.pod_template);
    encoded.needs_host_filters = options_.all_need_host_filters || encoded.footprint.is_gang_member ||
                                 states != nullptr || pod.pod_template->priority <= top_nominee_priority_ ||
                                 !profile.custom.empty() || config.extends(spec);
    encoded.shape = write_shape(spec, requests, states != nullptr ? states->node_rules() : std::span<AddedNodeRules>{},
                                config, nodes, drafts.pools);
    // Only their code is needed from here on, and freeing them now takes nothing from the one thread that reserves.
    if (states != nullptr) {
      for (AddedNodeRules& each : states->node_rules()) each.all_of = std::vector<NodeRule>();
    }
    drafts.hashes.push_back(drafts.pools.hash(encoded.shape));
  }
  return drafts;
}

/// Every thread drafts shapes, and one at a time numbers them.
void EncodedQueue::encode_shapes(std::span<const Pod* const> examples, ClusterState& state,
                                 const SchedulerConfig& config) {
  constexpr std::int32_t kAtOnce = 256;
  pods_.resize(examples.size());
  shapes_.reserve(examples.size());
  tbb::enumerable_thread_specific<NodeLookup> lookups(std::ref(state.nodes()), std::ref(state.index()));
  std::int32_t next = 0;
  const auto cut = [&](tbb::flow_control& control) {
    if (next >= next_id(examples)) control.stop();
    return std::exchange(next, next + kAtOnce);
  };
  const auto write = [&](std::int32_t first) {
    return draft(examples, {first, std::min(first + kAtOnce, next_id(examples))}, lookups.local(), state, config);
  };
  const auto number = [&](const Drafts& drafts) {
    for (std::int32_t index = drafts.examples.begin; index < drafts.examples.end; ++index) {
      EncodedPod& encoded = pods_[index];
      encoded.footprint.pod_class = state.counters().pod_class(examples[index]->pod_template, false);
      if (encoded.has_shape()) encoded.shape = shapes_.add(drafts.pools, encoded.shape, drafts.hashes[encoded.shape]);
    }
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(std::size_t{2} * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, std::int32_t>(filter_mode::serial_in_order, cut) &
                             tbb::make_filter<std::int32_t, Drafts>(filter_mode::parallel, write) &
                             tbb::make_filter<Drafts, void>(filter_mode::serial_in_order, number));
}

void EncodedQueue::encode_topology_rules(std::span<const Pod* const> examples, const PodCounters& counters) {
  constexpr ShapeId kPinned = -1;
  absl::flat_hash_map<std::pair<ShapeId, TopologyRulesId>, std::int32_t> kinds;
  // A shape with the empty rule set is the kind of its own number.
  kind_count_ = next_id(pods_);
  for (std::size_t index = 0; index < pods_.size(); ++index) {
    EncodedPod& encoded = pods_[index];
    if (encoded.refusal) continue;
    const bool is_pinned = shapes_.notes(encoded.shape).pinned_to != kNoNode;
    if (encoded.asks_about_others || !counters.terms_matching(encoded.footprint.pod_class).empty()) {
      encoded.rules = rules_.add(*examples[index]->pod_template, encoded.footprint.pod_class, !is_pinned);
    }
    encoded.kind =
        encoded.rules == kNoTopologyRules
            ? encoded.shape
            : kinds.try_emplace({is_pinned ? kPinned : encoded.shape, encoded.rules}, kind_count_ + next_id(kinds))
                  .first->second;
  }
  kind_count_ += next_id(kinds);
}

}  // namespace berth
