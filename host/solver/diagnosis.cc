#include "host/solver/diagnosis.h"

#include <bit>

namespace berth {
namespace {

template <class Visit>
void for_each_node(std::span<const Word> mask, const Visit& visit) {
  for (std::size_t word = 0; word < mask.size(); ++word) {
    for (Word left = mask[word]; left != 0; left &= left - 1)
      visit(static_cast<NodeId>(word * kWordBits + std::countr_zero(left)));
  }
}

void unite(std::span<Word> mask, std::span<const Word> more) {
  std::ranges::transform(mask, more, mask.begin(), std::bit_or{});
}

}  // namespace

Diagnosis::Diagnosis(const ReserveContext& context) : context_(context), shortages_(context) {
  for (auto* mask : {&remaining_, &resolvable_, &found_, &short_of_any_, &too_small_})
    mask->resize(context.queue.tables().word_count);
}

FailurePtr Diagnosis::recall(const Entrant& entrant, const PodTemplate& pod) const {
  if (answered_at_ != context_.journal.size() || answers_.empty()) return nullptr;
  const auto found = answers_.find({entrant.shape, entrant.plan, pod.priority, pod.may_preempt});
  return found == answers_.end() ? nullptr : found->second;
}

FailurePtr Diagnosis::explain(const Entrant& entrant, const PodTemplate& pod, const TopologyCounts* counts) {
  const Tables& tables = context_.queue.tables();
  const Shape& shape = tables.shapes[entrant.shape];
  const Profile& profile = context_.config.profiles[shape.scoring];
  const Range named = context_.queue.notes(entrant.shape).stage(ShapeNotes::kNamed);

  rejections_.nodes = context_.state.nodes().node_count();
  rejections_.counts.clear();
  std::ranges::fill(resolvable_, 0);
  context_.host.evaluate(tables, {shape.eligible.begin, named.begin}, remaining_.data());
  filter_by_expression(named, Reason::kNotNamed);
  for (const Plugin plugin : profile.at(Point::kFilter)) filter(plugin, entrant, counts);
  rejections_.resolvable = context_.host.count_nodes(tables, resolvable_.data());
  rejections_.with_victims = count_with_victims(pod.priority);

  if (std::exchange(answered_at_, context_.journal.size()) != context_.journal.size()) answers_.clear();
  return answers_[{entrant.shape, entrant.plan, pod.priority, pod.may_preempt}] = describe(rejections_, pod, profile);
}

void Diagnosis::filter(Plugin plugin, const Entrant& entrant, const TopologyCounts* counts) {
  using Role = Channel::Role;
  const ShapeNotes& notes = context_.queue.notes(entrant.shape);
  switch (plugin) {
    case Plugin::kNodeUnschedulable: return filter_by_expression(notes.stage(ShapeNotes::kCordon), Reason::kCordoned);
    case Plugin::kTaintToleration: return filter_by_expression(notes.stage(ShapeNotes::kTaints), Reason::kTainted);
    case Plugin::kNodeAffinity:
      filter_by_expression(notes.stage(ShapeNotes::kEnforcedAffinity), Reason::kEnforcedAffinity);
      return filter_by_expression(notes.stage(ShapeNotes::kOwnAffinity), Reason::kNodeAffinity);
    case Plugin::kNodePorts: return filter_by_counts(counts, Role::kPorts, Role::kPorts);
    case Plugin::kNodeResourcesFit: return filter_by_resources(context_.queue.tables().shapes[entrant.shape]);
    case Plugin::kPodTopologySpread: return filter_by_counts(counts, Role::kHardSpread, Role::kHardSpread);
    case Plugin::kInterPodAffinity: return filter_by_counts(counts, Role::kAffinity, Role::kExistingAntiAffinity);
    default: return;
  }
}

void Diagnosis::filter_by_expression(Range expression, Reason reason) {
  if (expression.empty()) return;
  const Tables& tables = context_.queue.tables();
  context_.host.evaluate(tables, expression, found_.data());
  const std::int32_t before = context_.host.count_nodes(tables, remaining_.data());
  std::ranges::transform(remaining_, found_, remaining_.begin(), std::bit_and{});
  rejections_.add(reason, before - context_.host.count_nodes(tables, remaining_.data()));
}

/// A node counts once for each resource that it is short of.
void Diagnosis::filter_by_resources(const Shape& shape) {
  const Tables& tables = context_.queue.tables();
  const NodeTable& nodes = context_.state.nodes();
  std::ranges::fill(short_of_any_, 0);
  std::ranges::fill(too_small_, 0);
  for (const Ask& ask : slice(tables.asks, shape.fit)) {
    const ResourceId resource = resource_of(ask.allocatable);
    const std::int32_t short_nodes = shortages_.find(ask.free, ask.amount, remaining_, found_);
    if (short_nodes == 0) continue;
    unite(short_of_any_, found_);
    if (resource == kPods) {
      rejections_.add(Reason::kTooManyPods, short_nodes);
      continue;
    }
    rejections_.add(Reason::kInsufficient, short_nodes, nodes.resource_name(resource));
    if (shortages_.find(ask.allocatable, ask.amount, found_, found_) > 0) unite(too_small_, found_);
  }
  for (std::size_t word = 0; word < remaining_.size(); ++word) {
    remaining_[word] &= ~short_of_any_[word];
    resolvable_[word] |= short_of_any_[word] & ~too_small_[word];
  }
}

void Diagnosis::filter_by_counts(const TopologyCounts* counts, Channel::Role first, Channel::Role last) {
  if (counts == nullptr) return;
  const std::vector<Channel>& channels = counts->plan().channels;
  for (std::int32_t channel = 0; channel < next_id(channels); ++channel) {
    if (channels[channel].role < first || channels[channel].role > last) continue;
    for_each_node(remaining_, [&](NodeId node) {
      const std::optional<Reason> reason = counts->rejection(channel, counts->reading(channel, node));
      if (!reason) return;
      rejections_.add(*reason, 1);
      remaining_[word_of(node)] &= ~bit_of(node);
      if (eviction_may_lift(*reason)) resolvable_[word_of(node)] |= bit_of(node);
    });
  }
}

std::int32_t Diagnosis::count_with_victims(std::int32_t priority) const {
  std::int32_t nodes = 0;
  if (context_.state.lowest_priority() < priority) {
    for_each_node(resolvable_, [&](NodeId node) { nodes += context_.state.lowest_priority(node) < priority ? 1 : 0; });
  }
  return nodes;
}

}  // namespace berth
