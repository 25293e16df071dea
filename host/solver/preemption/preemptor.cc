#include "host/solver/preemption/preemptor.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include "host/solver/node_masks.h"

namespace berth {

NodeId Preemptor::search(const Attempt& attempt, std::span<const Word> resolvable) {
  using Candidate = NodeSearch::Candidate;
  constexpr NodeId kLead = 4;
  const std::span<const EvictionCost> floors = floors_->for_pod(attempt);
  const auto search_words = [&](const tbb::blocked_range<std::int32_t>& words, const Candidate& best) {
    NodeSearch search(attempt, floors, best);
    const NodeId end = std::min(words.end() * kWordBits, next_id(potential_victims_));
    for (std::int32_t word = words.begin(); word < words.end(); ++word) {
      for_each_node_in(word, resolvable[word], [&](NodeId node) {
        if (floors.empty() && node + kLead < end) potential_victims_[node + kLead].prefetch_least_important();
        search.consider(node, potential_victims_[node]);
      });
    }
    return search.best();
  };
  const tbb::blocked_range<std::int32_t> all(0, next_id(resolvable), kTileWords / 2);
  // Custom plugins are promised one thread at a time.
  if (!attempt.profile().custom.empty()) return search_words(all, {}).node;
  const auto better = [](const Candidate& a, const Candidate& b) { return std::min(a, b); };
  return tbb::parallel_reduce(all, Candidate{}, search_words, better).node;
}

const PodInfo& Preemptor::info_of(const Pod& victim, const Node& node) const {
  return *std::ranges::find(potential_victims_[state_.nodes().find_slot(node.name)].all(), &victim, &PodInfo::pod);
}

std::optional<Eviction> Preemptor::ask_extenders(const Attempt& attempt, std::span<const Word> resolvable) const {
  NodeTrial trial(attempt);
  NodeEviction evictions(attempt);
  std::vector<Eviction> candidates;
  for_each_node(resolvable, [&](NodeId node) {
    std::optional<Eviction> eviction = evictions.choose(node, potential_victims_[node], trial);
    if (eviction && !eviction->victims.empty()) candidates.push_back(std::move(*eviction));
  });
  return choose_eviction(attempt.pod, std::move(candidates), context_.config, [&](Eviction& eviction) {
    trial.start(state_.nodes().find_slot(eviction.node->name));
    for (const Pod* victim : eviction.victims) trial.move(info_of(*victim, *eviction.node), -1);
    return trial.passes() && evictions.gangs().complete(eviction);
  });
}

NoPreemption Preemptor::explain(const Attempt& attempt, std::span<const Word> resolvable) const {
  const std::int32_t priority = attempt.pod.pod_template->priority;
  const std::int32_t tried = context_.host.count_nodes(context_.queue.tables(), resolvable.data());
  NoPreemption why{.rejections = {state_.nodes().node_count()}};
  std::int32_t with_candidates = 0;
  if (state_.lowest_priority() < priority) {
    NodeTrial trial(attempt);
    NodeEviction evictions(attempt);
    for_each_node(resolvable, [&](NodeId node) {
      if (potential_victims_[node].lowest_priority() >= priority) return;
      ++with_candidates;
      trial.start(node);
      for (const PodInfo& info : potential_victims_[node].below(priority)) trial.move(info, -1);
      const Objections objections = trial.objections();
      const bool needs_none = objections.empty() && evictions.choose(node, potential_victims_[node], trial);
      needs_none ? why.note_needs_no_victim(state_.nodes().name(node)) : why.note_no_victims_help(objections);
    });
  }
  why.rejections.add(Reason::kNoVictims, tried - with_candidates);
  why.rejections.add(Reason::kPreemptionUnhelpful, why.rejections.nodes - tried);
  return why;
}

std::variant<Preemptor::Choice, NoPreemption> Preemptor::find_room(const Attempt& attempt,
                                                                   std::span<const Word> resolvable) {
  const std::int32_t priority = attempt.pod.pod_template->priority;
  if (state_.lowest_priority() >= priority) return explain(attempt, resolvable);
  auto& index = state_.derived<VictimIndex>();
  index.catch_up();
  potential_victims_ = index.by_node();
  if (!floors_) floors_.emplace(context_, index);
  const NodeId best = search(attempt, resolvable);
  if (best == kNoNode) return explain(attempt, resolvable);
  NodeTrial trial(attempt);
  const std::optional<Eviction> eviction = context_.config.extends(attempt.pod.spec())
                                               ? ask_extenders(attempt, resolvable)
                                               : NodeEviction(attempt).choose(best, potential_victims_[best], trial);
  if (!eviction) return NoPreemption{NoPreemption::Cause::kExtendersRefused};
  Choice choice{state_.nodes().find_slot(eviction->node->name)};
  for (const Pod* victim : eviction->victims) choice.victims.push_back(info_of(*victim, *eviction->node).id);
  for (const GangMember& each : eviction->other_members) choice.victims.push_back(info_of(*each.pod, *each.node).id);
  return choice;
}

}  // namespace berth
