#include "host/solver/match/shortlist_repair.h"

#include "host/solver/match/rescore.h"

namespace berth {

NodeId ShortlistRepair::best_node(const ShortlistJob& job) {
  touched_at_.resize(context_.queue.tables().padded_nodes());
  // Once a pod has left a node, earlier lists prove nothing.
  const bool lists_hold = context_.state.last_departure() <= batch_start_;
  const std::span<const NodeId> changed = cursor_.advance(context_.journal()).value();
  auto entries = static_cast<std::uint32_t>(context_.journal().end() - changed.size() - solve_start_);
  for (const NodeId node : changed) touched_at_[node] = ++entries;
  // While pods are only added, what fitted nowhere still does.
  if (lists_hold && job.shortlist->size == 0) return kNoNode;
  std::optional<Key> best = lists_hold ? repair(job) : std::nullopt;
  if (!best) {
    context_.host.shortlist(context_.queue.tables(), job);
    best = job.shortlist->size == 0 ? kInfeasible : job.shortlist->keys.front();
  }
  return *best == kInfeasible ? kNoNode : context_.state.nodes().node_of(*best);
}

/// The best of the listed nodes that the batch has not touched, and of those that it has. Nothing
/// if that proves nothing: the extremes may have moved, or an unlisted node may be better.
std::optional<Key> ShortlistRepair::repair(const ShortlistJob& job) const {
  const Tables& tables = context_.queue.tables();
  const Shortlist& list = *job.shortlist;
  const MatchedShape matched{tables, tables.shapes[job.shape], job.masks};
  const auto is_touched = [this](NodeId node) { return touched_at_[node] > batch_start_ - solve_start_; };
  const auto holds = [&](std::int64_t extreme, NodeId witness) {
    return extreme == 0 || !is_touched(witness) || fits(OneNode(witness), tables, matched.shape);
  };
  const Extremes& extremes = list.extremes.values;
  if (!holds(extremes.taints, list.extremes.taint_witness) ||
      !holds(extremes.affinity, list.extremes.affinity_witness)) {
    return std::nullopt;
  }

  const auto listed = std::span(list.keys).first(list.size);
  const auto untouched =
      std::ranges::find_if(listed, [&](Key key) { return !is_touched(context_.state.nodes().node_of(key)); });
  Key best = untouched == listed.end() ? kInfeasible : *untouched;
  rescore_eligible(context_.host, matched, extremes, context_.journal().since(batch_start_),
                   [&best](NodeId /*node*/, Key key) { best = std::max(best, key); });
  return best >= list.cutoff ? std::optional(best) : std::nullopt;
}

}  // namespace berth
