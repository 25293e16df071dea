#include "host/solver/filters/diagnosis.h"

#include "host/solver/filters/node_trial.h"
#include "host/solver/node_masks.h"

namespace berth {

Diagnosis::Diagnosis(const ReserveContext& context) : context_(context), shortages_(context) {
  for (auto* mask : {&remaining_, &resolvable_, &found_, &short_of_any_, &too_small_}) {
    mask->resize(context.queue.tables().word_count);
  }
}

void Diagnosis::examine(const Attempt& attempt) {
  const Range named = attempt.notes().stage(ShapeNotes::kNamed);
  rejections_ = {context_.state.nodes().node_count()};
  std::ranges::fill(resolvable_, 0);
  context_.host.evaluate(context_.queue.tables(), {attempt.shape().eligible.begin, named.begin}, remaining_.data());
  if (!attempt.domain.empty()) {
    std::ranges::transform(attempt.domain, found_.begin(), std::bit_not{});
    reject_found(Reason::kOutsideDomain);
  }
  filter_by_expression(named, Reason::kNotNamed);
  if (!attempt.nominees.empty()) filter_by_nominees(attempt);
  for (const Plugin plugin : attempt.profile().at(Point::kFilter)) filter(plugin, attempt);
  for (const auto& [node, objections] : attempt.verdicts)
    reject(context_.state.nodes().find_slot(node->name), objections);
}

void Diagnosis::filter(Plugin plugin, const Attempt& attempt) {
  if (plugin == Plugin::kNodeResourcesFit) return filter_by_resources(attempt.shape());
  if (is_custom(plugin)) {
    return for_each_node(remaining_, [&](NodeId node) {
      reject(node, run_custom_filter(plugin, attempt.profile(), attempt.pod, SlotView(context_, node)));
    });
  }
  if (std::ranges::count(attempt.rejected, plugin, &VolumeFilters::RejectedNodes::plugin) > 0)
    return filter_by_bars(attempt, plugin);
  for (const ShapeNotes::StageInfo& stage : ShapeNotes::kFilterStages) {
    if (stage.plugin == plugin) filter_by_expression(attempt.notes().stage(stage.stage), stage.reason);
  }
  if (attempt.counts != nullptr) filter_by_counts(*attempt.counts, plugin);
}

void Diagnosis::reject(NodeId node, const Objections& objections) {
  if (objections.empty() || !contains(remaining_.data(), node)) return;
  rejections_.add(objections);
  set_bit(remaining_, node, false);
  set_bit(resolvable_, node, are_resolvable(objections));
}

void Diagnosis::reject_found(Reason reason) {
  std::ranges::transform(found_, remaining_, found_.begin(), std::bit_and{});
  rejections_.add(reason, context_.host.count_nodes(context_.queue.tables(), found_.data()));
  subtract(remaining_, found_);
  if (eviction_may_lift(reason)) unite(resolvable_, found_);
}

void Diagnosis::filter_by_expression(Range expression, Reason reason) {
  if (expression.empty()) return;
  context_.host.evaluate(context_.queue.tables(), expression, found_.data());
  std::ranges::transform(found_, found_.begin(), std::bit_not{});
  reject_found(reason);
}

void Diagnosis::filter_by_nominees(const Attempt& attempt) {
  NodeTrial trial(attempt);
  for (const Nominee* nominee : attempt.nominees) {
    trial.start(nominee->node);
    reject(nominee->node, trial.objections());
  }
}

/// A node counts once for each resource that it is short of.
void Diagnosis::filter_by_resources(const Shape& shape) {
  std::ranges::fill(short_of_any_, 0);
  std::ranges::fill(too_small_, 0);
  for (const Ask& ask : slice(context_.queue.tables().asks, shape.fit)) {
    const ResourceId resource = resource_of(ask.allocatable);
    const std::int32_t short_nodes = shortages_.find(ask.free, ask.amount, remaining_, found_);
    if (short_nodes == 0) continue;
    unite(short_of_any_, found_);
    if (resource == kPods) {
      rejections_.add(Reason::kTooManyPods, short_nodes);
      continue;
    }
    rejections_.add(Reason::kInsufficient, short_nodes, context_.state.nodes().resource_name(resource));
    if (shortages_.find(ask.allocatable, ask.amount, found_, found_) > 0) unite(too_small_, found_);
  }
  subtract(remaining_, short_of_any_);
  subtract(short_of_any_, too_small_);
  unite(resolvable_, short_of_any_);
}

void Diagnosis::filter_by_counts(const TopologyCounts& counts, Plugin plugin) {
  const std::vector<TopologyTerm>& terms = counts.rules().terms;
  for (std::int32_t term = 0; term < next_id(terms); ++term) {
    if (!terms[term].filters() || terms[term].plugin() != plugin) continue;
    for_each_node(remaining_, [&](NodeId node) {
      const std::optional<Reason> reason = counts.rejection(term, counts.reading(term, node));
      if (!reason) return;
      rejections_.add(*reason, 1);
      set_bit(remaining_, node, false);
      set_bit(resolvable_, node, eviction_may_lift(*reason));
    });
  }
}

/// VolumeBinding may give a node one reason for the bound claims, and another for the rest.
void Diagnosis::filter_by_bars(const Attempt& attempt, Plugin plugin) {
  AlignedVector<Word>& judged = short_of_any_ = remaining_;
  if (plugin == Plugin::kVolumeBinding) {
    filter_by_expression(attempt.notes().stage(ShapeNotes::kBoundVolumes), Reason::kVolumeAffinity);
  }
  for (const VolumeFilters::RejectedNodes& bar : attempt.rejected) {
    if (bar.plugin != plugin) continue;
    std::ranges::copy(bar.nodes, found_.begin());
    if (is_about_bound_claims(bar.reason)) {
      reject_found(bar.reason);
      continue;
    }
    std::ranges::transform(found_, judged, found_.begin(), std::bit_and{});
    unite(remaining_, found_);
    reject_found(bar.reason);
  }
}

}  // namespace berth
