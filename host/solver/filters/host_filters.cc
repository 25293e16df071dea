#include "host/solver/filters/host_filters.h"

#include <numeric>

#include "host/solver/filters/node_trial.h"
#include "host/solver/node_masks.h"

namespace berth {
namespace {

/// Null unless some extender manages the pod.
ExtenderCalls* extenders_of(const Attempt& attempt) {
  const SchedulerConfig& config = attempt.context.config;
  return config.extends(attempt.pod.spec()) ? config.extender_calls.get() : nullptr;
}

std::vector<Key> keys_by_name(Row& row, TopologyScorer& scorer) {
  std::vector<Key> keys = row.feasible_keys(scorer);
  std::ranges::sort(keys, {}, name_rank_of);
  return keys;
}

}  // namespace

bool HostFilters::admits(Attempt& attempt, NodeId node) const {
  NodeTrial trial(attempt);
  trial.start(node);
  if (!context_.state.nodes().is_present(node) || !trial.passes()) return false;
  ExtenderCalls* extenders = extenders_of(attempt);
  if (extenders != nullptr)
    attempt.verdicts = extenders->filter(attempt.pod, {context_.state.nodes().last_node(node).get()});
  return attempt.verdicts.empty();
}

void HostFilters::raise_first_error(const Attempt& attempt) const {
  if (attempt.rejected == nullptr) return;
  const NodeTable& nodes = context_.state.nodes();
  for (const RejectedNodes& each : attempt.rejected->all()) {
    if (each.objection.reason != Reason::kError) continue;
    NodeTrial trial(attempt);
    NodeId first = kNoNode;
    for_each_node(each.mask, [&](NodeId node) {
      if (!nodes.is_present(node) || (first != kNoNode && nodes.name(first) < nodes.name(node))) return;
      trial.start(node);
      if (trial.objections() == Objections{each.objection}) first = node;
    });
    if (first != kNoNode) throw AttemptError(attempt.encoded.filter_states->error_on(first));
  }
}

NodeId HostFilters::best_node(Attempt& attempt, Row& row, TopologyScorer& scorer) {
  exclude_by_own_rules(attempt);
  const bool excludes_any = std::reduce(excluded_.begin(), excluded_.end(), Word{0}, std::bit_or{}) != 0;
  row.exclude(excludes_any ? excluded_ : std::span<const Word>{});
  const CycleStates* states = attempt.encoded.filter_states.get();
  if (attempt.profile().custom.empty() && extenders_of(attempt) == nullptr && !context_.options.on_totals &&
      (states == nullptr || !states->any_scores(attempt.profile())))
    return row.best_node(scorer);
  ask_others(attempt, keys_by_name(row, scorer));
  row.exclude(excluded_);
  return best_with_others_scores(attempt, keys_by_name(row, scorer));
}

void HostFilters::exclude_by_own_rules(const Attempt& attempt) {
  std::ranges::fill(excluded_, 0);
  std::ranges::transform(attempt.domain, excluded_.begin(), std::bit_not{});
  if (attempt.rejected != nullptr) {
    for (const RejectedNodes& each : attempt.rejected->all()) unite(excluded_, each.mask);
  }
  if (attempt.nominees.empty()) return;
  NodeTrial trial(attempt);
  for (const Nominee* nominee : attempt.nominees) {
    trial.start(nominee->node);
    if (!trial.passes()) set_bit(excluded_, nominee->node, true);
  }
}

void HostFilters::ask_others(Attempt& attempt, const std::vector<Key>& feasible) {
  const Profile& profile = attempt.profile();
  const NodeTable& nodes = context_.state.nodes();
  std::vector<const Node*> passed;
  for (const Key key : feasible) {
    const NodeId node = nodes.node_of(key);
    const auto objects = [&](Plugin plugin) {
      return is_custom(plugin) && !run_custom_filter(plugin, profile, attempt.pod, SlotView(context_, node)).empty();
    };
    if (std::ranges::any_of(profile.at(Point::kFilter), objects)) {
      set_bit(excluded_, node, true);
    } else {
      passed.push_back(nodes.last_node(node).get());
    }
  }
  if (ExtenderCalls* extenders = extenders_of(attempt))
    attempt.verdicts = extenders->filter(attempt.pod, std::move(passed));
  for (const Verdict& rejected : attempt.verdicts) set_bit(excluded_, nodes.find_slot(rejected.node->name), true);
}

NodeId HostFilters::best_with_others_scores(const Attempt& attempt, const std::vector<Key>& keys) const {
  const NodeTable& table = context_.state.nodes();
  if (keys.size() < 2) return keys.empty() ? kNoNode : table.node_of(keys.front());
  std::vector<SlotView> slots;
  std::vector<const NodeView*> views;
  std::vector<const Node*> nodes;
  slots.reserve(keys.size());
  views.reserve(keys.size());
  nodes.reserve(keys.size());
  std::vector<NodeId> ids(keys.size());
  std::ranges::transform(keys, ids.begin(), [&](Key key) { return table.node_of(key); });
  for (const NodeId id : ids) nodes.push_back(&views.emplace_back(&slots.emplace_back(context_, id))->node());

  ExtenderCalls* extenders = extenders_of(attempt);
  std::vector<std::int64_t> points =
      extenders != nullptr ? extenders->prioritize(attempt.pod, nodes) : std::vector<std::int64_t>(keys.size());
  const Profile& profile = attempt.profile();
  for (const Plugin plugin : profile.at(Point::kScore)) {
    const CycleState* state = attempt.encoded.filter_states ? attempt.encoded.filter_states->find(plugin) : nullptr;
    if (!is_custom(plugin) && (state == nullptr || !state->scores(plugin))) continue;
    std::ranges::transform(
        points, state != nullptr ? state->score(plugin, ids) : run_custom_score(plugin, profile, attempt.pod, views),
        points.begin(), [&](std::int64_t sum, std::int64_t score) { return sum + score * profile.weight(plugin); });
  }
  if (context_.options.on_totals) {
    std::vector<NodeTotal> totals(keys.size());
    for (std::size_t index = 0; index < keys.size(); ++index)
      totals[index] = {nodes[index]->name, total_of(keys[index]) + points[index]};
    context_.options.on_totals(attempt.pod, totals);
  }
  // An extender's points need not fit in a key.
  std::pair<std::int64_t, Key> best{INT64_MIN, 0};
  for (std::size_t index = 0; index < keys.size(); ++index) {
    best = std::max(best, {total_of(keys[index]) + points[index], keys[index] & kByPodsThenName});
  }
  return table.node_of(best.second);
}

}  // namespace berth
