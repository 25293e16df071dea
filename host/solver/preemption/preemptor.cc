#include "host/solver/preemption/preemptor.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include "host/solver/filters/routes.h"
#include "host/solver/node_masks.h"
#include "host/solver/preemption/node_search.h"

namespace berth {

namespace {

/// Unlike with pod affinity, or a port that PortSet has lost.
bool evictions_only_help(const Attempt& attempt) {
  const PodSpec& spec = attempt.pod.spec();
  const std::optional<FilterTraits> traits = host_filter_traits(*attempt.pod.pod_template);
  return (!traits || traits->evictions_only_help) && attempt.profile().custom.empty() && spec.host_ports.empty() &&
         std::ranges::none_of(spec.pod_affinity, [](const auto& term) { return term.required() && !term.repels; });
}

}  // namespace

/// Those where evictions could help, and that have someone to evict.
void Preemptor::find_candidates(const Attempt& attempt, const Diagnosis& diagnosis) {
  RoomWithoutVictims& room = index_->room_below(attempt.pod.pod_template->priority);
  candidates_.assign(diagnosis.resolvable().begin(), diagnosis.resolvable().end());
  intersect(candidates_, room.nodes_with_victims(context_.queue.tables()));
  found_.resize(candidates_.size());
}

/// Judges the candidates where the pod lacks resources and nothing else.
NodeCost Preemptor::search_by_resources(const Attempt& attempt, const Diagnosis& diagnosis) {
  const Tables& tables = context_.queue.tables();
  const std::span<const Ask> fit = slice(tables.asks, attempt.shape().fit);
  const std::int32_t priority = attempt.pod.pod_template->priority;
  for (const Ask& ask : fit) {
    if (index_->room_below(priority).find_short(context_, ask, candidates_, found_) > 0) subtract(candidates_, found_);
  }
  if (!evictions_only_help(attempt)) return {};

  among_.resize(candidates_.size());
  context_.host.evaluate(tables, attempt.shape().eligible, among_.data());
  intersect(among_, candidates_);
  intersect(among_, diagnosis.short_of_resources());
  subtract(among_, index_->nodes_with_gang_members());
  for (const Nominee* each : attempt.nominees) set_bit(among_, each->node, false);
  if (attempt.rejected != nullptr) {
    for (const RejectedNodes& each : attempt.rejected->all()) subtract(among_, each.mask);
  }
  if (attempt.counts != nullptr && std::ranges::any_of(attempt.counts->rules().terms, &TopologyTerm::filters))
    for_each_node(among_, [&](NodeId node) { set_bit(among_, node, attempt.counts->admits(node)); });
  if (std::ranges::none_of(among_, std::identity{})) return {};

  subtract(candidates_, among_);
  if (!size_classes_) size_classes_.emplace(context_, index_->most_floors());
  return index_->cheapest(tables, size_classes_->of(attempt.encoded.shape), priority, brackets_of(fit), among_);
}

NodeCost Preemptor::search_by_all_filters(const Attempt& attempt, const NodeCost& best) const {
  const auto search_words = [&](const tbb::blocked_range<std::int32_t>& words, const NodeCost& so_far) {
    NodeSearch search(attempt, so_far);
    for (std::int32_t word = words.begin(); word < words.end(); ++word)
      for_each_node_in(word, candidates_[word], [&](NodeId node) { search.consider(node, index_->by_node()[node]); });
    return search.best();
  };
  constexpr std::int32_t kLeastNodesForThreads = 256;
  const tbb::blocked_range<std::int32_t> all(0, next_id(candidates_), kTileWords / 2);
  const std::int32_t nodes = context_.host.count_nodes(context_.queue.tables(), candidates_.data());
  if (nodes == 0) return best;
  // Custom plugins are promised one thread at a time.
  if (nodes < kLeastNodesForThreads || !attempt.profile().custom.empty()) return search_words(all, best);
  return tbb::parallel_reduce(all, best, search_words,
                              [](const NodeCost& a, const NodeCost& b) { return std::min(a, b); });
}

const PodInfo& Preemptor::info_of(const Pod& victim, const Node& node) const {
  return *std::ranges::find(index_->by_node()[state_.nodes().find_slot(node.name)].all(), &victim, &PodInfo::pod);
}

std::optional<Eviction> Preemptor::ask_extenders(const Attempt& attempt, std::span<const Word> resolvable) const {
  NodeTrial trial(attempt);
  NodeEviction evictions(attempt);
  std::vector<Eviction> candidates;
  for_each_node(resolvable, [&](NodeId node) {
    std::optional<Eviction> eviction = evictions.choose(node, index_->by_node()[node], trial);
    if (eviction && !eviction->victims.empty()) candidates.push_back(std::move(*eviction));
  });
  return choose_eviction(attempt.pod, std::move(candidates), context_.config, [&](Eviction& eviction) {
    trial.start(state_.nodes().find_slot(eviction.node->name));
    for (const Pod* victim : eviction.victims) trial.move(info_of(*victim, *eviction.node), -1);
    return trial.passes() && evictions.gangs().complete(eviction);
  });
}

/// Counts what each candidate would still have against the pod once its victims had gone.
void Preemptor::explain_candidates(const Attempt& attempt, const Diagnosis& diagnosis, NoPreemption& why) {
  const std::int32_t priority = attempt.pod.pod_template->priority;
  if (evictions_only_help(attempt)) {
    among_ = candidates_;
    intersect(among_, diagnosis.short_of_resources());
    for (const Ask& ask : slice(context_.queue.tables().asks, attempt.shape().fit)) {
      const std::int32_t nodes = index_->room_below(priority).find_short(context_, ask, among_, found_);
      const Objection lack = lack_of(resource_of(ask.free), state_.nodes());
      why.rejections.add(lack.reason, nodes, lack.detail);
      subtract(candidates_, found_);
    }
  }
  NodeTrial trial(attempt);
  NodeEviction evictions(attempt);
  for_each_node(candidates_, [&](NodeId node) {
    const PotentialVictims& victims = index_->by_node()[node];
    trial.start(node);
    for (const PodInfo& info : victims.below(priority)) trial.move(info, -1);
    const Objections objections = trial.objections();
    const bool needs_none = objections.empty() && evictions.choose(node, victims, trial);
    needs_none ? why.note_needs_no_victim(state_.nodes().name(node))
               : why.note_no_victims_help(state_.nodes().name(node), objections);
  });
  if (!why.erring_node.empty())
    why.error = attempt.encoded.filter_states->error_on(state_.nodes().find_slot(why.erring_node));
}

NoPreemption Preemptor::explain(const Attempt& attempt, const Diagnosis& diagnosis) {
  const Tables& tables = context_.queue.tables();
  const std::int32_t tried = context_.host.count_nodes(tables, diagnosis.resolvable().data());
  NoPreemption why{.rejections = {state_.nodes().node_count()}};
  std::int32_t with_victims = 0;
  if (state_.lowest_priority() < attempt.pod.pod_template->priority) {
    find_candidates(attempt, diagnosis);
    with_victims = context_.host.count_nodes(tables, candidates_.data());
    explain_candidates(attempt, diagnosis, why);
  }
  why.rejections.add(Reason::kNoVictims, tried - with_victims);
  why.rejections.add(Reason::kPreemptionUnhelpful, why.rejections.nodes - tried);
  return why;
}

std::variant<Preemptor::Choice, NoPreemption> Preemptor::find_room(const Attempt& attempt, const Diagnosis& diagnosis) {
  if (state_.lowest_priority() >= attempt.pod.pod_template->priority) return explain(attempt, diagnosis);
  index_ = &state_.derived<VictimIndex>();
  index_->catch_up();
  find_candidates(attempt, diagnosis);
  const NodeId best = search_by_all_filters(attempt, search_by_resources(attempt, diagnosis)).node;
  if (best == kNoNode) return explain(attempt, diagnosis);

  NodeTrial trial(attempt);
  const std::optional<Eviction> eviction = context_.config.extends(attempt.pod.spec())
                                               ? ask_extenders(attempt, diagnosis.resolvable())
                                               : NodeEviction(attempt).choose(best, index_->by_node()[best], trial);
  if (!eviction) return NoPreemption{NoPreemption::Cause::kExtendersRefused};
  Choice choice{state_.nodes().find_slot(eviction->node->name)};
  for (const Pod* victim : eviction->victims) choice.victims.push_back(info_of(*victim, *eviction->node).id);
  for (const GangMember& each : eviction->other_members) choice.victims.push_back(info_of(*each.pod, *each.node).id);
  return choice;
}

}  // namespace berth
