#include "host/solver/preemption/preemptor.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include "host/solver/node_masks.h"

namespace berth {

/// Nothing unless there are victims.
std::optional<VictimChoice> Preemptor::try_node(NodeTrial& trial, NodeId node, std::int32_t priority) const {
  trial.start(node);
  std::optional<VictimChoice> choice =
      choose_victims(trial, potential_victims_[node].below(priority), state_.budgets().allowed());
  return choice && !choice->victims.empty() ? std::move(choice) : std::nullopt;
}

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

std::optional<Preemptor::Choice> Preemptor::ask_extenders(const Attempt& attempt,
                                                          std::span<const Word> resolvable) const {
  const std::int32_t priority = attempt.pod.pod_template->priority;
  NodeTrial trial(attempt);
  std::vector<Eviction> candidates;
  for_each_node(resolvable, [&](NodeId node) {
    const std::optional<VictimChoice> choice = try_node(trial, node, priority);
    if (!choice) return;
    Eviction& eviction =
        candidates.emplace_back(Eviction{state_.nodes().last_node(node).get(), {}, {}, choice->violations});
    for (const PodInfo& info : potential_victims_[node].below(priority)) eviction.potential_victims.push_back(info.pod);
    for (const std::int32_t place : choice->victims) eviction.victims.push_back(eviction.potential_victims[place]);
  });
  const auto for_each_victim = [&](const Eviction& eviction, const auto& visit) {
    const std::span<const PodInfo> potential_victims =
        potential_victims_[state_.nodes().find_slot(eviction.node->name)].all();
    for (const Pod* victim : eviction.victims) visit(*std::ranges::find(potential_victims, victim, &PodInfo::pod));
  };
  const auto makes_room = [&](const Eviction& eviction) {
    trial.start(state_.nodes().find_slot(eviction.node->name));
    for_each_victim(eviction, [&](const PodInfo& victim) { trial.move(victim, -1); });
    return trial.passes();
  };
  const std::optional<Eviction> chosen =
      choose_eviction(attempt.pod, std::move(candidates), context_.config, makes_room);
  if (!chosen) return std::nullopt;
  Choice choice{state_.nodes().find_slot(chosen->node->name)};
  for_each_victim(*chosen, [&](const PodInfo& victim) { choice.victims.push_back(victim.id); });
  return choice;
}

NoPreemption Preemptor::explain(const Attempt& attempt, std::span<const Word> resolvable) const {
  const std::int32_t priority = attempt.pod.pod_template->priority;
  const std::int32_t tried = context_.host.count_nodes(context_.queue.tables(), resolvable.data());
  NoPreemption why{.rejections = {state_.nodes().node_count()}};
  std::int32_t with_candidates = 0;
  if (state_.lowest_priority() < priority) {
    NodeTrial trial(attempt);
    for_each_node(resolvable, [&](NodeId node) {
      if (potential_victims_[node].lowest_priority() >= priority) return;
      ++with_candidates;
      trial.start(node);
      for (const PodInfo& info : potential_victims_[node].below(priority)) trial.move(info, -1);
      const Objections objections = trial.objections();
      why.rejections.add(objections);
      if (objections.empty()) why.note_needs_no_victim(state_.nodes().name(node));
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
  if (context_.config.extends(attempt.pod.spec())) {
    if (std::optional<Choice> choice = ask_extenders(attempt, resolvable)) return std::move(*choice);
    return NoPreemption{NoPreemption::Cause::kExtendersRefused};
  }
  NodeTrial trial(attempt);
  const VictimChoice places = try_node(trial, best, priority).value();
  Choice choice{best};
  for (const std::int32_t place : places.victims)
    choice.victims.push_back(potential_victims_[best].below(priority)[place].id);
  return choice;
}

}  // namespace berth
