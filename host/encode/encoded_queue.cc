#include "host/encode/encoded_queue.h"

namespace berth {
namespace {

void prefetch(const void* object, std::size_t bytes = 1) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(object) + offset);
}

/// A spec is a tree of small allocations. Each level is fetched a few pods before the next one is
/// read from it, or encoding would spend most of its time waiting for memory.
void prefetch_ahead(std::span<const Pod* const> pods) {
  if (pods.size() <= 8) return;
  prefetch(pods[8]->from.get(), sizeof(PodTemplate));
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

EncodedQueue::EncodedQueue(std::span<const Pod* const> pods, ClusterState& state, const SchedulerConfig& config)
    : shapes_(state.nodes(), state.index(), config), plans_(state, shapes_, config) {
  const std::vector<const Pod*> examples = find_examples(pods);
  encode_shapes(examples, state, config);
  encode_plans(examples, state.census());
  state.nodes().fill(tables_);
  state.index().sets().fill(tables_);
  shapes_.fill(tables_);
}

/// One pod for each template.
std::vector<const Pod*> EncodedQueue::find_examples(std::span<const Pod* const> pods) {
  std::vector<const Pod*> examples;
  absl::flat_hash_map<const PodTemplate*, std::int32_t> seen;
  entrant_at_.reserve(pods.size());
  for (const Pod* pod : pods) {
    const bool is_alone = pod->from.use_count() == 1 || pod->nominated;
    entrant_at_.push_back(is_alone ? next_id(examples)
                                   : seen.try_emplace(pod->from.get(), next_id(examples)).first->second);
    if (entrant_at_.back() == next_id(examples)) examples.push_back(pod);
  }
  return examples;
}

void EncodedQueue::encode_shapes(std::span<const Pod* const> examples, ClusterState& state,
                                 const SchedulerConfig& config) {
  entrants_.reserve(examples.size());
  shapes_.reserve(examples.size());
  absl::flat_hash_map<const PodSpec*, ShapeId> shared_specs;
  for (const Pod* pod : examples) {
    prefetch_ahead(examples.subspan(entrants_.size()));
    Entrant& entrant = entrants_.emplace_back();
    entrant.refusal = reason_not_to_try(*pod, config, state.nodes().node_count());
    if (entrant.refusal) continue;

    entrant.asks_about_others = plans_.asks_about_others(*pod->from);
    const PodRequests requests(pod->spec());
    entrant.footprint = {state.census().cohort(pod->from, false), requests.charge(state.nodes())};
    if (pod->from->spec.use_count() == 1) {
      entrant.shape = shapes_.add(pod->spec(), requests);
      continue;
    }
    const auto [known, is_new] = shared_specs.try_emplace(&pod->spec());
    if (is_new) known->second = shapes_.add(pod->spec(), requests);
    entrant.shape = known->second;
  }
}

void EncodedQueue::encode_plans(std::span<const Pod* const> examples, const Census& census) {
  constexpr ShapeId kPinned = -1;
  absl::flat_hash_map<std::pair<ShapeId, PlanId>, std::int32_t> kinds;
  // A shape with the empty plan is the kind of its own number.
  kind_count_ = next_id(entrants_);
  for (std::size_t index = 0; index < entrants_.size(); ++index) {
    Entrant& entrant = entrants_[index];
    if (entrant.refusal) continue;
    const bool is_pinned = shapes_.notes(entrant.shape).pinned_to != kNoNode;
    if (entrant.asks_about_others || !census.terms_matching(entrant.footprint.cohort).empty()) {
      entrant.plan = plans_.add(*examples[index]->from, entrant.footprint.cohort, !is_pinned);
    }
    entrant.kind =
        entrant.plan == kEmptyPlan
            ? entrant.shape
            : kinds.try_emplace({is_pinned ? kPinned : entrant.shape, entrant.plan}, kind_count_ + next_id(kinds))
                  .first->second;
  }
  kind_count_ += next_id(kinds);
}

}  // namespace berth
