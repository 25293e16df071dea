#include "host/solver/match/row.h"

#include "host/solver/match/rescore.h"
#include "host/solver/node_masks.h"

namespace berth {

void Row::start(ShapeId shape, const TopologyRules& rules, Tallies& tallies, Batch& batch) {
  const Tables& tables = context_.queue.tables();
  shape_ = shape;
  before_exclusion_.clear();
  cursor_.advance(context_.journal());
  counts_.start(rules, context_.state.counters(), tallies, tables.word_count, batch);
  if (shape == kNoShape) return;
  find_counted_nodes();
  batch.rows.push_back(job_for(shape));
}

RowJob Row::job_for(ShapeId shape) {
  const Tables& tables = context_.queue.tables();
  masks_.resize(static_cast<std::size_t>(tables.shapes[shape].mask_count()) * tables.word_count);
  keys_.resize(tables.padded_nodes() + kWordBits);
  return {shape, masks_.data(), keys_.data(), &extremes_};
}

void Row::start_trackers() {
  taints_.start(matched().shape.taints, extremes_.taints);
  affinity_.start(matched().shape.affinity, extremes_.affinity);
}

void Row::finish() {
  counts_.finish();
  if (shape_ == kNoShape) return;
  start_trackers();
  ranking_.build(counted_nodes_, masks_.data(), keys_.data());
}

void Row::find_counted_nodes() {
  counted_nodes_.clear();
  for (const TopologyTerm& term : counts_.rules().terms) {
    if (term.topology->grain != Topology::Grain::kNode) continue;
    for (const CounterWeight& source : term.sources) {
      std::ranges::transform(context_.state.counters().log(source.counter), std::back_inserter(counted_nodes_),
                             &Arrival::node);
    }
  }
}

/// Ranking anew visits each node that has a count. If many do, it is quicker to keep the groups.
template <class Score>
void Row::replace_keys(const Score& score) {
  const std::int64_t entries = counts_.rules().log_entries(context_.state.counters());
  const bool may_keep_groups = entries > context_.queue.tables().word_count;
  const std::vector<Word> feasible = may_keep_groups ? ranking_.survey().feasible : std::vector<Word>();
  score();
  if (may_keep_groups && ranking_.follow_all_keys(feasible, entries)) return;
  find_counted_nodes();
  ranking_.build(counted_nodes_, masks_.data(), keys_.data());
}

void Row::score_afresh() {
  replace_keys([this] { context_.host.score_row(matched(), extremes_, keys_.data()); });
}

void Row::prefetch() const {
  constexpr std::size_t kMostNodes = 32;
  counts_.prefetch(context_.state.counters());
  if (shape_ == kNoShape) return;
  const MatchedShape shape = matched();
  const auto changed = cursor_.peek(context_.journal());
  for (const NodeId node : changed.first(std::min(changed.size(), kMostNodes))) {
    __builtin_prefetch(&keys_[node]);
    for (std::int32_t mask = 0; mask < shape.shape.mask_count(); ++mask)
      __builtin_prefetch(shape.tables.mask(shape.masks, mask) + word_of(node));
  }
}

void Row::catch_up(ShapeId shape, const TopologyRules& rules) {
  changes_.clear();
  if (&rules != &counts_.rules()) counts_.switch_to(rules, context_.state.counters(), changes_);
  counts_.catch_up(context_.state.counters(), changes_);
  if (shape_ == kNoShape) return;
  if (!changes_.empty()) ranking_.regroup(changes_);
  const std::span<const NodeId> changed = cursor_.advance(context_.journal()).value();
  if (std::exchange(shape_, shape) == shape) return rescore(changed);
  before_exclusion_.clear();
  replace_keys([&] { context_.host.row(context_.queue.tables(), job_for(shape)); });
  start_trackers();
}

void Row::rescore(std::span<const NodeId> changed) {
  const MatchedShape shape = matched();
  for (const NodeId node : changed) __builtin_prefetch(&keys_[node]);
  rescore_eligible(context_.host, shape, extremes_, changed, [&](NodeId node, Key key) {
    if (keys_[node] == kInfeasible && key != kInfeasible) {
      taints_.include(shape, node);
      affinity_.include(shape, node);
    }
    ranking_.set_key(node, key);
  });
}

void Row::change_exclusions(std::span<const Word> excluded) {
  const Tables& tables = context_.queue.tables();
  if (before_exclusion_.empty()) before_exclusion_.assign(masks_.begin(), masks_.begin() + tables.word_count);
  std::vector<NodeId> changed;
  for (std::int32_t word = 0; word < tables.word_count; ++word) {
    const Word eligible = excluded.empty() ? before_exclusion_[word] : before_exclusion_[word] & ~excluded[word];
    for_each_node_in(word, std::exchange(masks_[word], eligible) ^ eligible,
                     [&](NodeId node) { changed.push_back(node); });
  }
  if (excluded.empty()) before_exclusion_.clear();

  constexpr std::int32_t kNodesScoredForOneRepair = 16;
  if (std::ssize(changed) * kNodesScoredForOneRepair > context_.state.nodes().slot_count()) {
    taints_.start(matched().shape.taints, ExtremeTracker::kUnknown);
    affinity_.start(matched().shape.affinity, ExtremeTracker::kUnknown);
    return score_afresh();
  }
  for (const NodeId node : changed) {
    if (!contains(masks_.data(), node)) ranking_.set_key(node, kInfeasible);
  }
  rescore(changed);
}

/// Also normalises the keys against the nodes that pass.
bool Row::filter(TopologyScorer& scorer) {
  if (!scorer.filter(ranking_, counts_)) return false;
  const MatchedShape shape = matched();
  const Extremes now{taints_.current(shape, keys_.data(), counts_), affinity_.current(shape, keys_.data(), counts_)};
  if (now == extremes_) return true;
  extremes_ = now;
  score_afresh();
  return scorer.filter(ranking_, counts_);
}

NodeId Row::best_node(TopologyScorer& scorer) {
  return filter(scorer) ? context_.state.nodes().node_of(scorer.choose(ranking_, counts_, profile())) : kNoNode;
}

std::vector<Key> Row::feasible_keys(TopologyScorer& scorer) {
  return filter(scorer) ? scorer.all_keys(ranking_, counts_, profile()) : std::vector<Key>{};
}

}  // namespace berth
