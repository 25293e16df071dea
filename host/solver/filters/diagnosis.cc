#include "host/solver/filters/diagnosis.h"

#include "host/rules/messages.h"
#include "host/solver/filters/node_trial.h"
#include "host/solver/node_masks.h"

namespace berth {

Diagnosis::Diagnosis(const ReserveContext& context, ClusterState& state)
    : context_(context), shortages_(state.derived<ColumnShortages>()) {
  for (auto* mask : {&remaining_, &resolvable_, &short_of_resources_, &found_, &rejected_, &hopeless_}) {
    mask->resize(context.queue.tables().word_count);
  }
}

void Diagnosis::examine(const Attempt& attempt) {
  const Range named = attempt.notes().stage(ShapeNotes::kNamed);
  rejections_ = {context_.state.nodes().node_count()};
  std::ranges::fill(resolvable_, 0);
  std::ranges::fill(short_of_resources_, 0);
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
  switch (route_of(plugin).way) {
    case FilterRoute::kPasses: return;
    case FilterRoute::kShape:
      if (plugin == Plugin::kTaintToleration && !attempt.profile().rules().has(Since::kTaintsAreNotNamed))
        return filter_by_each_taint(attempt);
      for (const ShapeNotes::StageInfo& stage : ShapeNotes::kFilterStages) {
        if (stage.plugin == plugin) filter_by_expression(attempt.notes().stage(stage.stage), stage.reason);
      }
      return;
    case FilterRoute::kResources: return filter_by_resources(attempt.shape(), attempt.profile().rules());
    case FilterRoute::kCounts: return attempt.counts != nullptr ? filter_by_counts(*attempt.counts, plugin) : void();
    case FilterRoute::kHostFilter: return attempt.rejected != nullptr ? filter_on_host(attempt, plugin) : void();
    case FilterRoute::kCustom:
    case FilterRoute::kNotAFilter: break;
  }
  BERTH_CHECK(is_custom(plugin));
  for_each_node(remaining_, [&](NodeId node) {
    reject(node, run_custom_filter(plugin, attempt.profile(), attempt.pod, SlotView(context_, node)));
  });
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

void Diagnosis::filter_by_each_taint(const Attempt& attempt) {
  context_.host.evaluate(context_.queue.tables(), attempt.notes().stage(ShapeNotes::kTaints), found_.data());
  rejected_ = remaining_;
  subtract(rejected_, found_);
  subtract(remaining_, rejected_);
  absl::flat_hash_map<Taint, std::int32_t> counts;
  for_each_node(rejected_, [&](NodeId node) {
    ++counts[*first_untolerated(*context_.state.nodes().last_node(node), attempt.pod.spec())];
  });
  for (const auto& [taint, nodes] : counts)
    rejections_.add(Reason::kTainted, nodes, taint_objection(taint, attempt.profile().rules()).detail);
}

void Diagnosis::filter_by_nominees(const Attempt& attempt) {
  NodeTrial trial(attempt);
  for (const Nominee* nominee : attempt.nominees) {
    trial.start(nominee->node);
    reject(nominee->node, trial.objections());
  }
}

std::int32_t Diagnosis::find_short(Column column, std::int64_t amount, std::span<const Word> among) {
  return shortages_.by_column[column].find(context_, {context_.queue.tables().column(column), context_.journal()},
                                           amount, among, found_);
}

/// A node counts once for each resource that it is short of.
void Diagnosis::filter_by_resources(const Shape& shape, Rules rules) {
  std::ranges::fill(rejected_, 0);
  std::ranges::fill(hopeless_, 0);
  for (const Ask& ask : slice(context_.queue.tables().asks, shape.fit)) {
    const ResourceId resource = resource_of(ask.allocatable);
    const std::int32_t short_nodes = find_short(ask.free, ask.amount, remaining_);
    if (short_nodes == 0) continue;
    unite(rejected_, found_);
    const Objection lack = lack_of(resource, context_.state.nodes());
    rejections_.add(lack.reason, short_nodes, lack.detail);
    if (resource != kPods && rules.has(Since::kPreemptionSkipsSmallNodes) &&
        find_short(ask.allocatable, ask.amount, found_) > 0)
      unite(hopeless_, found_);
  }
  short_of_resources_ = rejected_;
  drop_rejected();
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

/// A node counts once for each of the plugin's reasons.
void Diagnosis::filter_on_host(const Attempt& attempt, Plugin plugin) {
  const std::int32_t first = attempt.notes().stage(ShapeNotes::kAdded).begin;
  for (const AddedNodeRules& each : attempt.encoded.filter_states->node_rules()) {
    if (each.plugin != plugin) continue;
    context_.host.evaluate(context_.queue.tables(), {first + each.code.begin, first + each.code.end}, found_.data());
    std::ranges::transform(found_, found_.begin(), std::bit_not{});
    unite(attempt.rejected->mask_for(plugin, {each.reason}), found_);
  }
  std::ranges::fill(rejected_, 0);
  std::ranges::fill(hopeless_, 0);
  for (const auto& [its_plugin, objection, mask] : attempt.rejected->all()) {
    if (its_plugin != plugin) continue;
    std::ranges::transform(mask, remaining_, found_.begin(), std::bit_and{});
    rejections_.add(objection.reason, context_.host.count_nodes(context_.queue.tables(), found_.data()),
                    objection.detail);
    unite(rejected_, found_);
    if (!objection.resolvable) unite(hopeless_, found_);
  }
  drop_rejected();
}

void Diagnosis::drop_rejected() {
  subtract(remaining_, rejected_);
  subtract(rejected_, hopeless_);
  unite(resolvable_, rejected_);
}

}  // namespace berth
