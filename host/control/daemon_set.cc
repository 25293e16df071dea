#include "host/control/daemon_set.h"

#include <fmt/format.h>

namespace berth::control {
namespace {

bool selects(const Workload& set, const Node& node, const Context& context) {
  const Namespace* home = context.factory.admission().find_namespace(set.name_space);
  return (set.pod_node.empty() || set.pod_node == node.name) && set.pod_spec->selects(node) &&
         (home == nullptr || !home->limits_daemon_sets || has_all(node.labels, home->node_selector));
}

bool should_stay(const Workload& set, const Node& node, const Context& context) {
  return selects(set, node, context) && std::ranges::all_of(node.taints, [&](const Taint& each) {
           return each.effect != TaintEffect::kNoExecute || is_tolerated(each, set.pod_spec->tolerations);
         });
}

}  // namespace

bool should_run(const Workload& set, const Node& node, const Context& context) {
  return selects(set, node, context) && tolerates_hard_taints(node.taints, set.pod_spec->tolerations);
}

RollingLimits limits_of_daemon_set(const Workload& set, std::int64_t nodes) {
  const std::int64_t surge = set.strategy.max_surge.rounded_up(nodes);
  return {surge, std::max<std::int64_t>(set.strategy.max_unavailable.rounded_up(nodes), surge == 0 ? 1 : 0)};
}

DaemonSetController::DaemonSetController(const Workload& set, std::span<const NodePtr> nodes, PodStore& store)
    : set_(set), store_(store), pods_seen_(store.made_for(set).size()) {
  for (const NodePtr& node : nodes) {
    slot_of_.emplace(node->name, slots_.size());
    slots_.push_back({node->name, should_run(set, *node, store.context())});
  }
  limits_ = limits_of_daemon_set(set, std::ranges::count_if(slots_, &Slot::should_run));
  for (const Pod* pod : store.pods_of(set)) {
    const std::size_t* place = find_in(slot_of_, home_of(*pod));
    if (place == nullptr) continue;
    if (set.is_changed && !pod->terminating && !should_stay(set, *nodes[*place], store.context())) {
      store.remove(*pod);
      continue;
    }
    const bool is_old = pod->is_outdated && !pod->terminating;
    (is_old ? slots_[*place].old : slots_[*place].updated) = pod;
    if (!is_old || store.phase(*pod) != Phase::kReady) (is_old ? unready_old_ : unready_).push_back(*place);
  }
  for (Slot& slot : slots_) {
    if (slot.should_run && slot.old == nullptr && slot.updated == nullptr) create(slot);
  }
}

void DaemonSetController::create(Slot& slot) {
  store_.expect_room_for(1);
  const std::string wanted = fmt::format("{}-{}", set_.id.name.text(), slot.node.text());
  std::string name = wanted;
  const bool takes_over_name = slot.old != nullptr && slot.old->name == wanted && !is_live(slot.old);
  for (int attempt = 1; !takes_over_name && !store_.take_name(set_.name_space, name); ++attempt)
    name = fmt::format("{}-{}", wanted, attempt);
  slot.updated = &store_.create(
      store_.context().factory.make(set_, {name, std::nullopt, slot.node, takes_over_name ? slot.old : nullptr}));
}

/// Also those that replace a victim, or that a quota has let through at last.
void DaemonSetController::take_in_new_pods() {
  const std::span<const Pod* const> made = store_.made_for(set_);
  for (const Pod* pod : made.subspan(std::exchange(pods_seen_, made.size()))) {
    const std::size_t* place = find_in(slot_of_, home_of(*pod));
    if (place == nullptr) continue;
    slots_[*place].updated = pod;
    unready_.push_back(*place);
  }
  std::ranges::sort(unready_);
  unready_.erase(std::unique(unready_.begin(), unready_.end()), unready_.end());
}

void DaemonSetController::update(Slot& slot, bool surges) {
  if (!is_live(slot.old) || is_live(slot.updated)) return;
  if (!surges || !slot.should_run || store_.phase(*slot.old) != Phase::kReady) store_.remove(*slot.old);
  if (slot.should_run) create(slot);
}

void DaemonSetController::sync() {
  if (!set_.is_changed || set_.strategy.type == UpdateStrategy::Type::kOnDelete) return;
  const bool surges = limits_.surge > 0;
  const auto update_unready_old = [&] {
    for (const std::size_t place : std::exchange(unready_old_, {})) update(slots_[place], surges);
  };
  // They count among the unavailable nodes, but not toward the surge.
  if (!surges) update_unready_old();
  take_in_new_pods();
  std::erase_if(unready_, [&](std::size_t place) {
    const Slot& slot = slots_[place];
    const bool is_ready = store_.phase(*slot.updated) == Phase::kReady;
    if (is_ready && is_live(slot.old)) store_.remove(*slot.old);
    return is_ready;
  });
  const auto surging = [&] {
    return std::ranges::count_if(unready_, [&](std::size_t place) { return is_live(slots_[place].old); });
  };
  const std::int64_t allowed = surges ? limits_.surge - surging() : limits_.unavailable - std::ssize(unready_);
  update_unready_old();
  const std::int64_t made_before = std::ssize(store_.made_for(set_));
  for (; next_slot_ < slots_.size() && std::ssize(store_.made_for(set_)) - made_before < allowed; ++next_slot_) {
    if (slots_[next_slot_].updated == nullptr) update(slots_[next_slot_], surges);
  }
}

}  // namespace berth::control
