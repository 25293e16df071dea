#include "host/solver/row.h"

#include "host/solver/rescore.h"

namespace berth {

void Row::start(ShapeId shape, const Plan& plan, Batch& batch) {
  const Tables& tables = context_.queue.tables();
  shape_ = shape;
  journal_read_ = context_.journal.size();
  counts_.start(plan, context_.state.census(), tables.word_count, batch);
  if (shape == kNoShape) return;
  masks_.resize(static_cast<std::size_t>(tables.shapes[shape].mask_count()) * tables.word_count);
  keys_.resize(tables.padded_nodes() + kWordBits);
  batch.rows.push_back({shape, masks_.data(), keys_.data(), &extremes_});
}

void Row::finish() {
  counts_.finish();
  if (shape_ == kNoShape) return;
  taints_.start(matched().shape.taints, extremes_.taints);
  affinity_.start(matched().shape.affinity, extremes_.affinity);
  rank();
}

void Row::rank() { ranking_.build(context_.state.census(), keys_.data()); }

void Row::catch_up(const Plan& plan) {
  changes_.clear();
  if (&plan != &counts_.plan()) counts_.switch_to(plan, context_.state.census(), changes_);
  counts_.catch_up(context_.state.census(), changes_);
  if (shape_ == kNoShape) return;
  if (!changes_.empty()) ranking_.regroup(changes_);
  rescore_changed_nodes();
}

void Row::rescore_changed_nodes() {
  const MatchedShape shape = matched();
  const auto changed = std::span(context_.journal).subspan(std::exchange(journal_read_, context_.journal.size()));
  for (const NodeId node : changed) __builtin_prefetch(&keys_[node]);
  rescore_eligible(context_.host, shape, extremes_, changed, [&](NodeId node, Key key) {
    if (keys_[node] == kInfeasible && key != kInfeasible) {
      taints_.include(shape, node);
      affinity_.include(shape, node);
    }
    ranking_.set_key(node, key);
  });
}

NodeId Row::best_node(Chooser& chooser) {
  if (!chooser.filter(ranking_, counts_)) return kNoNode;
  const MatchedShape shape = matched();
  const Extremes now{taints_.current(shape, keys_.data(), counts_), affinity_.current(shape, keys_.data(), counts_)};
  if (now != extremes_) {
    extremes_ = now;
    context_.host.score_row(shape, extremes_, keys_.data());
    rank();
    chooser.filter(ranking_, counts_);
  }
  const Key best = chooser.choose(ranking_, counts_, context_.config.profiles[shape.shape.scoring]);
  return context_.state.nodes().node_of(best);
}

}  // namespace berth
