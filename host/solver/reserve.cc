#include "host/solver/reserve.h"

#include "host/base/find_in.h"
#include "host/base/prefetch.h"
#include "host/solver/node_masks.h"

namespace berth {
namespace {

bool fits_its_pin(const Attempt& attempt) {
  const NodeId node = attempt.notes().pinned_to;
  NodeTrial trial(attempt);
  trial.start(node);
  return trial.passes();
}

}  // namespace

Reserve::Reserve(std::span<const Pod* const> pods, const EncodedQueue& queue, ClusterState& state,
                 const SchedulerConfig& config, const HostKernels& host, const SolverOptions& options,
                 const Batcher::Options& batching)
    : pods_(pods),
      state_(state),
      context_{state, queue, config, host, options},
      batcher_(context_, batching),
      host_filters_(context_),
      rejected_(state.nodes()),
      nominations_(pods, queue, state),
      diagnosis_(context_, state),
      preemptor_(context_, state) {}

const FailurePtr* Reserve::known_failure(std::int32_t position) const {
  const EncodedPod& encoded = context_.queue[position];
  if (encoded.refusal) return &encoded.refusal;
  if (encoded.needs_host_filters || failed_at_ != state_.journal().end() || failures_.empty()) return nullptr;
  const PodTemplate& pod = *pods_[position]->pod_template;
  return find_in(failures_, {encoded.shape, encoded.rules, pod.priority, pod.may_preempt});
}

Decision Reserve::attempt(std::int32_t position, const AttemptLimits& terms) {
  if (const FailurePtr* known = known_failure(position)) return {pods_[position], {}, *known};
  const Source& source = batcher_.source_at(position);
  if (const Row* next = batcher_.row_at(position + 1); next != nullptr && next != source.row) next->prefetch();
  if (context_.queue[position].needs_host_filters && position + 2 < context_.queue.size()) {
    prefetch(context_.queue[position + 2].filter_states.get());
    prefetch(pods_[position + 2]->pod_template.get(), sizeof(PodTemplate));
    if (const auto& next = context_.queue[position + 1].filter_states) next->prefetch();
  }
  return decide(position, *pods_[position], source, terms);
}

Decision Reserve::attempt_as(std::int32_t position, const Pod& pod, std::int32_t alike, const AttemptLimits& terms) {
  if (const FailurePtr* known = known_failure(position)) return {&pod, {}, *known};
  return decide(position, pod, batcher_.source_out_of_turn(position, alike), terms);
}

Decision Reserve::decide(std::int32_t position, const Pod& placed, const Source& source, const AttemptLimits& terms) {
  const EncodedPod& encoded = context_.queue[position];
  if (source.row != nullptr) source.row->catch_up(encoded.shape, context_.queue.rules(encoded.rules));
  Attempt attempt{context_, *pods_[position], placed, encoded, source.row != nullptr ? &source.row->counts() : nullptr};
  if (!encoded.needs_host_filters) return decide_ordinary(attempt, source);

  Decision decision;
  try {
    decision = decide_with_host_filters(attempt, source, terms);
  } catch (const AttemptError& error) {
    decision = {&placed, {}, error.failure};
  }
  if (!chosen_.empty()) decision.reserved = std::make_shared<const Reservations>(std::exchange(chosen_, {}));
  return decision;
}

Decision Reserve::decide_ordinary(Attempt& attempt, const Source& source) {
  NodeId node = attempt.notes().pinned_to;
  if (source.shortlist != nullptr) {
    node = batcher_.shortlists().best_node(*source.shortlist);
  } else if (node != kNoNode) {
    if (!fits_its_pin(attempt)) node = kNoNode;
  } else if (source.row != nullptr) {
    source.row->exclude({});
    node = source.row->best_node(topology_scorer_);
  } else {
    node = lone_search_.best_node(attempt.encoded.shape, context_.queue.rules(attempt.encoded.rules));
  }
  if (node != kNoNode) return place(attempt, node);

  Decision decision = carry_out(attempt, find_victims(attempt, true));
  if (decision.failure) {
    if (std::exchange(failed_at_, state_.journal().end()) != state_.journal().end()) failures_.clear();
    const PodTemplate& pod = *attempt.pod.pod_template;
    failures_[{attempt.encoded.shape, attempt.encoded.rules, pod.priority, pod.may_preempt}] = decision.failure;
  }
  return decision;
}

Decision Reserve::decide_with_host_filters(Attempt& attempt, const Source& source, const AttemptLimits& terms) {
  if (terms.domain != nullptr) attempt.domain = gang_domains_.mask_of(*terms.domain);
  run_host_filters(attempt);
  nominations_.inform(attempt);
  for (;;) {
    if (const NodeId node = find_filtered_node(attempt, source); node != kNoNode) return place(attempt, node);
    const Preemption found = find_victims(attempt, terms.may_preempt);
    if (!run_post_filters(attempt)) return carry_out(attempt, found);
    // Preemption has had its turn in the same attempt, but its node must still do without what was freed.
    run_host_filters(attempt);
    const auto* choice = std::get_if<Preemptor::Choice>(&found);
    if (choice != nullptr && attempt.encoded.filter_states->filter(Plugin::kDynamicResources, choice->node, {}).empty())
      return carry_out(attempt, found);
  }
}

void Reserve::run_host_filters(Attempt& attempt) {
  if (!attempt.encoded.filter_states) return;
  rejected_.clear();
  attempt.encoded.filter_states->reject_nodes(attempt.profile(), rejected_);
  attempt.rejected = &rejected_;
}

bool Reserve::run_post_filters(const Attempt& attempt) {
  if (!attempt.encoded.filter_states) return false;
  const std::size_t freed_before = chosen_.freed.size();
  NodeTrial trial(attempt);
  const auto objections_to = [&](NodeId node) {
    trial.start(node);
    return trial.objections();
  };
  attempt.encoded.filter_states->post_filter(objections_to, chosen_);
  return chosen_.freed.size() > freed_before && !state_.claims().devices().is_live;
}

NodeId Reserve::find_filtered_node(Attempt& attempt, const Source& source) {
  try {
    // A nominated node that passes is taken without scoring.
    const NodeId pin = attempt.notes().pinned_to;
    const NodeId fitting_pin = source.shortlist != nullptr ? batcher_.shortlists().best_node(*source.shortlist) : pin;
    for (const NodeId only : {nominations_.node_of(attempt.pod), fitting_pin}) {
      attempt.verdicts.clear();
      if (only != kNoNode && host_filters_.admits(attempt, only)) return only;
    }
    host_filters_.raise_first_error(attempt);
    return pin == kNoNode ? host_filters_.best_node(attempt, *source.row, topology_scorer_) : kNoNode;
  } catch (const AttemptError&) {
    nominations_.release(attempt.pod);  // An error in preemption, on the other hand, leaves it.
    throw;
  }
}

std::optional<NoPreemption::Cause> Reserve::reason_not_to_preempt(const Attempt& attempt) const {
  if (!attempt.pod.pod_template->may_preempt) return NoPreemption::Cause::kNever;
  const NodeId node = nominations_.node_of(attempt.pod);
  if (node == kNoNode || !contains(diagnosis_.resolvable().data(), node)) return std::nullopt;
  bool awaits = false;
  state_.pods().for_each_on(node, [&](PodId /*id*/, const BoundPod& each) {
    awaits |= is_making_way(*each.pod, attempt.pod.pod_template->priority);
  });
  return awaits ? std::optional(NoPreemption::Cause::kAwaitsVictims) : std::nullopt;
}

Reserve::Preemption Reserve::find_victims(const Attempt& attempt, bool may_preempt) {
  diagnosis_.examine(attempt);
  if (!attempt.profile().preempts()) return NoPreemption{NoPreemption::Cause::kNever};
  if (!may_preempt) return NoPreemption{NoPreemption::Cause::kGangIsPlaced};
  if (const auto cause = reason_not_to_preempt(attempt)) return NoPreemption{*cause};
  return preemptor_.find_room(attempt, diagnosis_);
}

Decision Reserve::carry_out(const Attempt& attempt, const Preemption& found) {
  if (const auto* why = std::get_if<NoPreemption>(&found)) {
    if (!why->keeps_nomination()) nominations_.release(attempt.pod);
    return {&attempt.placed, {}, describe(diagnosis_.rejections(), *why, attempt.pod, attempt.profile())};
  }
  const auto& [node, victims] = std::get<Preemptor::Choice>(found);
  if (context_.options.on_preemption)
    context_.options.on_preemption(attempt.pod, describe(diagnosis_.rejections(), attempt.profile().rules()));
  nominations_.release_below(node, attempt.pod.pod_template->priority);
  return place(attempt, node, victims);
}

Decision Reserve::place(const Attempt& attempt, NodeId node, std::span<const PodId> victims) {
  Decision decision{&attempt.placed, state_.nodes().name(node)};
  // First, since what the victims hold comes free only after the pod has its own.
  if (attempt.encoded.filter_states) attempt.encoded.filter_states->reserve(node, chosen_);
  if (!victims.empty()) {
    decision.victims.reserve(victims.size());
    for (const PodId id : victims) decision.victims.push_back(&state_.evict(id));
    std::ranges::sort(decision.victims, goes_first_by_name);
  }
  if (attempt.encoded.needs_host_filters) nominations_.release(attempt.pod);
  decision.id = state_.place(attempt.placed, attempt.encoded.footprint, node);
  return decision;
}

void Reserve::begin_trial() {
  trials_.push_back(nominations_.mark());
  state_.undo_log().begin_trial();
}

void Reserve::roll_back() {
  nominations_.restore(trials_.back());
  trials_.pop_back();
  state_.undo_log().roll_back();
}

void Reserve::keep() {
  trials_.pop_back();
  state_.undo_log().keep();
}

Quantity::Thousandths Reserve::total_free(Symbol resource) const {
  const NodeTable& nodes = state_.nodes();
  const std::optional<ResourceId> id = nodes.find_resource(resource);
  Quantity::Thousandths free = 0;
  for (NodeId slot = 0; slot < nodes.slot_count(); ++slot) {
    if (!nodes.is_present(slot)) continue;
    free += id ? context_.queue.tables().column(free_column(*id))[slot]
               : nodes.last_node(slot)->allocatable.get(resource).amount(resource);
  }
  return free;
}

}  // namespace berth
