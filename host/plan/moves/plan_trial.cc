#include "host/plan/moves/plan_trial.h"

#include <fmt/format.h>

namespace berth::plan {
namespace {

std::string describe_unplaced(const Decision& decision) {
  const std::string pod = decision.pod->full_name();
  const std::string_view cause = decision.failure->cause();
  return decision.failure->outcome == Outcome::kUnschedulable ? fmt::format("{} would find no node: {}", pod, cause)
                                                              : fmt::format("{} would not run: {}", pod, cause);
}

}  // namespace

TrialCluster::TrialCluster(const Cluster& of, const DrainOptions& options, std::vector<const Pod*> pending,
                           const Engine& with)
    : cluster(of),
      engine(with),
      queue(std::move(pending)),
      context(of),
      filter(options, context),
      ledger(of, context.index),
      has_nominees_(std::ranges::any_of(of.pods, [](const Pod& each) { return !each.nominated.empty(); })) {}

PlanTrial::PlanTrial(TrialCluster& base, Undo undo)
    : base_(base),
      drainer_(base.filter, base.ledger, base.context, base.state(), base.engine),
      discards_state_(undo == Undo::kEncodeAgain) {
  if (!discards_state_) trial_.emplace(base.state().undo_log());
  drainer_.on_change = [this](const Pod& pod, int pods) { observe(pod, pods); };
  if (base.has_nominees_) drainer_.play().keep_nominations_beside(base.queue);
}

/// The state points to the drainer's pods, so this comes before they go.
void PlanTrial::take_back() {
  trial_.reset();
  if (std::exchange(discards_state_, false)) base_.state_.reset();
}

const NodePtr& PlanTrial::node_named(Symbol name) const {
  const NodeTable& nodes = base_.state().nodes();
  return nodes.last_node(nodes.find_slot(name));
}

void PlanTrial::observe(const Pod& pod, int pods) {
  if (pods > 0) last_placed_ = &pod;
  if (pods > 0 && drainer_.play().store().has_made(pod)) replacements_.push_back(&pod);
  const bool is_victim = pods < 0 && last_placed_ != nullptr && std::ranges::count(leaving_, &pod) == 0;
  if (is_victim)
    drainer_.note_if_budget_breaks(pod, node_of(*last_placed_), last_placed_->full_name() + " would preempt it");
  if (!side_effect_.empty()) return;
  if (is_victim) {
    side_effect_ = fmt::format("{} would preempt {}", last_placed_->full_name(), pod.full_name());
  } else if (pods > 0 && !pod.belongs_to_node() && !accepted_.contains(&pod) && is_cordoned(node_of(pod))) {
    side_effect_ = fmt::format("{} tolerates a cordon, and would be put on {}", pod.full_name(), node_of(pod).text());
  }
}

void PlanTrial::cordon(Symbol node) {
  const NodePtr& before = node_named(node);
  if (!cordoned_.try_emplace(node, before).second || before->unschedulable) return;
  Node closed = *before;
  closed.unschedulable = true;
  base_.state().set_node(std::make_shared<const Node>(std::move(closed)));
  actions_.push_back({Action::Kind::kCordon, node});
}

void PlanTrial::uncordon(Symbol node) {
  const NodePtr before = std::move(cordoned_.extract(node).mapped());
  base_.state().set_node(before);
  if (!before->unschedulable) actions_.push_back({Action::Kind::kUncordon, node});
}

void PlanTrial::evict(Action::Kind kind, Symbol node, std::vector<const Pod*> pods) {
  leaving_ = pods;
  leaving_ = drainer_.evict(leaving_, false);
  actions_.push_back({kind, node, std::move(pods)});
}

std::vector<NodeTotal> PlanTrial::preview_replacement(const Pod& pod) {
  std::vector<NodeTotal> totals;
  Engine telling = base_.engine;
  telling.options.on_totals = [&](const Pod& /*copy*/, std::span<const NodeTotal> all) {
    totals.assign(all.begin(), all.end());
  };
  const Pod copy = base_.context.factory.make_again(pod);
  ClusterState& state = base_.state();
  const Trial trial(state.undo_log());
  take_off_node(pod, state);
  telling.place({{&copy}}, state);
  return totals;
}

void PlanTrial::delete_node(Symbol node) {
  for (const auto& [id, pod] : base_.state().pods_on(node)) {
    if (!pod->belongs_to_node())
      drainer_.note_if_budget_breaks(*pod, node, "it tolerates the cordon, and would be deleted with its node");
    leaving_.push_back(pod);
    drainer_.play().evict(*pod, control::Departure::Cause::kEvicted);
    leaving_.pop_back();
  }
  base_.state().remove_node(node);
  drainer_.play().run();
  actions_.push_back({Action::Kind::kDelete, node});
}

void PlanTrial::add_node(const NodePtr& node, Symbol like, std::span<const Pod* const> pods) {
  base_.state().set_node(node);
  place(pods);
  actions_.push_back({.kind = Action::Kind::kAdd, .node = node->name, .like = like});
}

void PlanTrial::place(std::span<const Pod* const> pods) {
  Play& play = drainer_.play();
  play.record(play.try_pods(pods));
}

void PlanTrial::place_last(std::span<const Pod* const> pods) {
  Play& play = drainer_.play();
  std::vector<Decision> setbacks;
  placed_last_.reserve(pods.size());
  for (Decision& each : play.try_pods(pods)) {
    if (each.failure || !each.victims.empty() || is_cordoned(each.node)) {
      setbacks.push_back(std::move(each));
    } else {
      placed_last_.emplace_back(each.pod, each.node);
    }
  }
  play.record(std::move(setbacks));
}

void PlanTrial::offer(std::span<const Pod* const> pods) {
  std::vector<const Pod*> pending;
  std::ranges::copy_if(pods, std::back_inserter(pending),
                       [this](const Pod* each) { return !accepted_.contains(each); });
  Play& play = drainer_.play();
  std::vector<Decision> decisions = play.try_pods(pending);
  std::erase_if(decisions, [](const Decision& each) { return each.failure != nullptr; });
  for (const Decision& each : decisions) accepted_.insert(each.pod);
  play.record(std::move(decisions));
}

void PlanTrial::retry() {
  drainer_.play().retry();
  leaving_ = drainer_.evict(leaving_, true);
}

std::optional<Setback> PlanTrial::setback() {
  // First, since a budget may only be waiting for one of them.
  if (const std::vector<Decision> unplaced = drainer_.play().unplaced(); !unplaced.empty()) {
    const auto is_hopeless = [](const Decision& each) {
      return each.failure->outcome != Outcome::kUnschedulable && each.failure->outcome != Outcome::kWaiting;
    };
    if (const auto worst = std::ranges::find_if(unplaced, is_hopeless); worst != unplaced.end())
      return Setback{describe_unplaced(*worst), {}, worst->failure->outcome == Outcome::kNotModelled};
    Setback setback{side_effect_.empty() ? describe_unplaced(unplaced.front()) : side_effect_};
    std::ranges::transform(unplaced, std::back_inserter(setback.unplaced), &Decision::pod);
    return setback;
  }
  if (!side_effect_.empty()) return Setback{side_effect_};
  if (leaving_.empty()) return std::nullopt;
  const Pod& pod = *leaving_.front();
  return Setback{fmt::format("{} cannot be evicted: {}", pod.full_name(), drainer_.ledger().refusal(pod))};
}

void PlanTrial::forget_setback() {
  drainer_.play().abandon_unplaced();
  side_effect_.clear();
  leaving_.clear();
}

MovePlan PlanTrial::finish() && {
  take_back();
  for (const Pod* pod : leaving_) drainer_.note_blocked_by_budget(*pod);
  MovePlan plan{std::move(actions_)};
  plan.drain = std::move(drainer_).finish(plan.nodes(Action::Kind::kDrain));
  plan.placed_last = std::move(placed_last_);
  return plan;
}

}  // namespace berth::plan
