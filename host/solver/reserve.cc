#include "host/solver/reserve.h"

#include "host/solver/rescore.h"

namespace berth {

Reserve::Reserve(ClusterState& state, const EncodedQueue& queue, const SchedulerConfig& config, const HostKernels& host)
    : state_(state),
      journal_size_at_change_(queue.tables().padded_nodes()),
      context_{state, queue, config, host, journal_},
      diagnosis_(context_) {
  journal_.reserve(queue.size());
}

Decision Reserve::decide(const Pod& pod, const Entrant& entrant, const Source& source) {
  if (entrant.refusal) return {&pod, {}, entrant.refusal};
  if (FailurePtr known = diagnosis_.recall(entrant, *pod.from)) return {&pod, {}, std::move(known)};

  if (source.row != nullptr) source.row->catch_up(context_.queue.plan(entrant.plan));
  const NodeId pin = context_.queue.notes(entrant.shape).pinned_to;
  const NodeId node = pin != kNoNode          ? from_pin(entrant, pin, source.row)
                      : source.row != nullptr ? source.row->best_node(chooser_)
                                              : from_shortlist(*source.shortlist);
  if (node == kNoNode) {
    return {&pod, {}, diagnosis_.explain(entrant, *pod.from, source.row != nullptr ? &source.row->counts() : nullptr)};
  }
  if (source.row != nullptr) source.row->counts().prefetch(node);
  const PodId id = state_.add_pod(pod.from, false, entrant.footprint, node);
  journal_.push_back(node);
  journal_size_at_change_[node] = static_cast<std::uint32_t>(journal_.size());
  return {&pod, state_.nodes().name(node), nullptr, id};
}

NodeId Reserve::from_pin(const Entrant& entrant, NodeId node, const Row* row) const {
  const Tables& tables = context_.queue.tables();
  const Shape& shape = tables.shapes[entrant.shape];
  const Word eligible = evaluate<OneWord>(tables, shape.eligible, static_cast<std::int32_t>(word_of(node))).bits;
  const bool is_feasible = (eligible & bit_of(node)) != 0 && fits(OneNode(node), tables, shape) &&
                           (row == nullptr || row->counts().admits(node));
  return is_feasible ? node : kNoNode;
}

NodeId Reserve::from_shortlist(const ShortlistJob& job) const {
  // Within a batch pods are only added, so what fitted nowhere at its start still does.
  if (job.shortlist->size == 0) return kNoNode;
  std::optional<Key> best = repair(job);
  if (!best) {
    context_.host.shortlist(context_.queue.tables(), job);
    best = job.shortlist->size == 0 ? kInfeasible : job.shortlist->keys.front();
  }
  return *best == kInfeasible ? kNoNode : state_.nodes().node_of(*best);
}

/// The best of the listed nodes that the batch has not touched, and of those that it has. Nothing
/// if that proves nothing: the extremes may have moved, or an unlisted node may be better.
std::optional<Key> Reserve::repair(const ShortlistJob& job) const {
  const Tables& tables = context_.queue.tables();
  const Shortlist& list = *job.shortlist;
  const MatchedShape matched{tables, tables.shapes[job.shape], job.masks};
  const auto is_touched = [this](NodeId node) { return journal_size_at_change_[node] > batch_start_; };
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
      std::ranges::find_if(listed, [&](Key key) { return !is_touched(state_.nodes().node_of(key)); });
  Key best = untouched == listed.end() ? kInfeasible : *untouched;
  rescore_eligible(context_.host, matched, extremes, std::span(journal_).subspan(batch_start_),
                   [&best](NodeId /*node*/, Key key) { best = std::max(best, key); });
  return best >= list.cutoff ? std::optional(best) : std::nullopt;
}

}  // namespace berth
