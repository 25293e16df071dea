#include "host/encode/cluster_state.h"

#include <tbb/parallel_invoke.h>

#include "host/base/find_in.h"
#include "host/encode/nodes/layout.h"
#include "host/encode/pods/pod_requests.h"

namespace berth {

ClusterState::ClusterState(const Cluster& cluster)
    : storage_(cluster.storage), claims_(cluster), budgets_(cluster.budgets), gangs_(cluster.gangs) {
  nodes_.reserve(cluster.nodes.size());
  nodes_.add_resources_of(cluster.nodes);
  std::vector<Resident> residents;
  const auto add_nodes = [&] {
    for (const Node* node : layout_order(cluster)) slot_for(node->name);
    for (const NodePtr& node : cluster.nodes) set_node(node);
  };
  const auto add_groups = [&] {
    for (const Namespace& name_space : cluster.namespaces) set_namespace(name_space);
    for (const Service& service : cluster.services) set_service(service);
    for (const Controller& controller : cluster.controllers) set_controller(controller);
    residents = list_residents(cluster.pods);
  };
  tbb::parallel_invoke(add_nodes, add_groups);
  pods_.reserve(cluster.pods.size());
  add_residents(residents);
}

std::vector<ClusterState::Resident> ClusterState::list_residents(std::span<const Pod> pods) {
  std::vector<Resident> residents;
  absl::flat_hash_map<const PodTemplate*, std::int32_t> firsts;
  for (const Pod& pod : pods) {
    if (!pod.holds_node()) continue;
    const bool is_alone = pod.terminating || pod.pod_template.use_count() == 1;
    const std::int32_t first =
        is_alone ? next_id(residents) : firsts.try_emplace(pod.pod_template.get(), next_id(residents)).first->second;
    residents.push_back({&pod, pod.node, first});
  }
  return residents;
}

/// As add() does for each in turn, but the nodes' columns and everything else are written side by side.
void ClusterState::add_residents(std::span<const Resident> residents) {
  std::vector<NodeId> slots(residents.size());
  std::vector<const Footprint*> footprint_of(residents.size());
  std::deque<Footprint> footprints;
  const auto find_slots = [&] {
    std::ranges::transform(residents, slots.begin(),
                           [this](const Resident& each) { return nodes_.find_slot(each.node); });
  };
  const auto find_footprints = [&] {
    for (std::int32_t index = 0; index < next_id(residents); ++index) {
      const Resident& each = residents[index];
      footprint_of[index] =
          each.first_alike == index ? &footprints.emplace_back(footprint(*each.pod)) : footprint_of[each.first_alike];
    }
  };
  tbb::parallel_invoke(find_slots, find_footprints);
  for (std::size_t index = 0; index < residents.size(); ++index) {
    if (slots[index] == kNoNode) slots[index] = slot_for(residents[index].node);
  }

  const auto charge = [&] {
    constexpr std::size_t kLead = 8;
    for (std::size_t index = 0; index < residents.size(); ++index) {
      if (index + kLead < residents.size()) nodes_.prefetch(slots[index + kLead]);
      nodes_.charge(slots[index], footprint_of[index]->charge, 1);
    }
  };
  const auto enrol_all = [&] {
    for (std::size_t index = 0; index < residents.size(); ++index)
      enrol({residents[index].pod, slots[index]}, *footprint_of[index]);
  };
  tbb::parallel_invoke(charge, enrol_all);
}

NodeId ClusterState::slot_for(Symbol name) {
  const std::int32_t known = nodes_.slot_count();
  const NodeId slot = nodes_.slot_for(name);
  if (slot == known) {
    pods_.set_slot_count(slot + 1);
    journal_.invalidate();
    if (slot % kTileNodes == 0) topologies_.clear();
  }
  return slot;
}

void ClusterState::set_node(const NodePtr& node) {
  const NodeId slot = slot_for(node->name);
  const NodePtr old = nodes_.last_node(slot);
  if (nodes_.is_present(slot)) {
    if (*old == *node) return;
    index_.remove(slot, *old);
    undo_.remember([this, old] { set_node(old); });
  } else {
    undo_.remember([this, name = node->name] { remove_node(name); });
  }
  if (!old || old->labels != node->labels) {
    topologies_.clear();
    journal_.invalidate();
  }
  journal_.append(slot);
  nodes_.set(slot, node);
  index_.add(slot, *node);
}

void ClusterState::remove_node(Symbol name) {
  const NodeId slot = nodes_.find_slot(name);
  if (slot == kNoNode || !nodes_.is_present(slot)) return;
  undo_.remember([this, old = nodes_.last_node(slot)] { set_node(old); });
  index_.remove(slot, *nodes_.last_node(slot));
  nodes_.remove(slot);
  journal_.append(slot);
}

Footprint ClusterState::footprint(const Pod& pod) {
  return {counters_.pod_class(pod.pod_template, pod.terminating), pod.pod_template->priority,
          !pod.pod_template->gang.empty() && !pod.terminating,
          PodRequests(pod.spec()).charge([this](Symbol name) { return nodes_.resource(name); })};
}

PodId ClusterState::add_pod(const Pod& pod, Symbol node) { return add({&pod, slot_for(node)}, footprint(pod)); }

PodId ClusterState::add(const BoundPod& bound, const Footprint& footprint) {
  nodes_.charge(bound.slot, footprint.charge, 1);
  journal_.append(bound.slot);
  return enrol(bound, footprint);
}

PodId ClusterState::enrol(const BoundPod& bound, const Footprint& footprint) {
  const PodId id = pods_.add(bound);
  counters_.record(footprint.pod_class, {bound.slot, 1});
  if (footprint.is_gang_member) gang_members_[gang_key(*bound.pod)].push_back(id);
  for (const Derived& each : derived_) each.state->add_pod(*bound.pod, bound.slot);
  lowest_priority_ = std::min(lowest_priority_, footprint.priority);
  undo_.remember([this, id] { remove_pod(id); });
  return id;
}

void ClusterState::remove_pod(PodId id) {
  const BoundPod gone = pods_.remove(id);
  const Footprint left = footprint(*gone.pod);
  nodes_.charge(gone.slot, left.charge, -1);
  counters_.record(left.pod_class, {gone.slot, -1});
  if (left.is_gang_member) {
    // From the back, since a trial is undone in reverse.
    std::vector<PodId>& members = gang_members_[gang_key(*gone.pod)];
    members.erase(std::find(members.rbegin(), members.rend(), id).base() - 1);
  }
  for (const Derived& each : derived_) each.state->remove_pod(*gone.pod, gone.slot);
  journal_.append(gone.slot);
  last_departure_ = journal_.end();
  ++departures_;
  undo_.remember([this, gone] { add(gone, footprint(*gone.pod)); });
}

void ClusterState::count_as_new(PodId id) {
  const BoundPod& bound = pods_.at(id);
  pods_.set_solve(id, solves_);
  journal_.append(bound.slot);
  for (const Derived& each : derived_) each.state->note_protected(*bound.pod, bound.slot);
}

void ClusterState::set_aside(NodeId slot, const Charge& charge, int sign) {
  nodes_.charge(slot, charge, sign);
  journal_.append(slot);
  if (sign < 0) last_departure_ = journal_.end();
  undo_.remember([this, slot, charge, sign] { set_aside(slot, charge, -sign); });
}

std::vector<std::pair<PodId, const Pod*>> ClusterState::pods_on(Symbol node) const {
  std::vector<std::pair<PodId, const Pod*>> found;
  pods_.for_each_on(nodes_.find_slot(node), [&](PodId id, const BoundPod& each) { found.emplace_back(id, each.pod); });
  std::ranges::sort(found);
  return found;
}

const Pod& ClusterState::evict(PodId id) {
  const Pod& pod = *pods_.at(id).pod;
  const NodeId slot = pods_.at(id).slot;
  remove_pod(id);
  release_claims(pod);
  host_ports_.free_those_of(pod, slot);
  for (const std::int32_t budget : budgets_.covering(pod)) {
    if (budgets_.allowed()[budget] <= 0) continue;
    budgets_.add_allowed(budget, -1);
    undo_.remember([this, budget] { budgets_.add_allowed(budget, 1); });
  }
  return pod;
}

void ClusterState::change_claim(const ClaimChange& change) {
  ClaimPtr old = claims_.apply(change);
  if (!old || !change.claim || old->allocation != change.claim->allocation) {
    for (const ResourceClaim* each : {old.get(), change.claim.get()})
      claims_.for_each_held(each, [this](DeviceRow row) { device_journal_.append(row); });
  }
  undo_.remember([this, back = ClaimChange{change.key, std::move(old)}] { change_claim(back); });
}

void ClusterState::release_claims(const Pod& pod) {
  for (const ClaimChange& change : claims_.release(pod)) change_claim(change);
}

DerivedState& ClusterState::start(Derived added) {
  pods_.for_each([&](PodId /*id*/, const BoundPod& each) { added.state->add_pod(*each.pod, each.slot); });
  return *derived_.emplace_back(std::move(added)).state;
}

std::vector<GangMember> ClusterState::members_of(const Gang& gang) const {
  std::vector<GangMember> found;
  if (const auto* members = find_in(gang_members_, {gang.name_space, gang.name})) {
    for (const PodId id : *members) {
      const NodeId slot = pods_.at(id).slot;
      if (nodes_.is_present(slot))
        found.push_back({pods_.at(id).pod, nodes_.last_node(slot).get(), pods_.at(id).placed_in_solve == solves_});
    }
  }
  return found;
}

void ClusterState::set_namespace(const Namespace& name_space) {
  Labels old = namespaces_.of(name_space.name);
  namespaces_.set(name_space.name, name_space.labels);
  counters_are_stale_ |= counters_.depends_on_namespace_labels() && old != namespaces_.of(name_space.name);
  undo_.remember([this, old = Namespace{name_space.name, std::move(old)}] { set_namespace(old); });
}

void ClusterState::set_service(const Service& service) {
  Service old{service.name_space, service.name, spread_defaults_.set_service(service)};
  undo_.remember([this, old = std::move(old)] { set_service(old); });
}

void ClusterState::set_controller(const Controller& controller) {
  Controller old{controller.name_space, controller.id, spread_defaults_.set_controller(controller)};
  undo_.remember([this, old = std::move(old)] { set_controller(old); });
}

void ClusterState::set_storage(std::shared_ptr<const Storage> storage) {
  BERTH_CHECK(undo_.open_trials() == 0);
  derived_.clear();
  storage_ = std::move(storage);
}

void ClusterState::set_devices(std::shared_ptr<const Devices> devices) {
  BERTH_CHECK(undo_.open_trials() == 0);
  claims_ = ClaimLedger({.devices = std::move(devices), .resource_claims = claims_.claims()});
  device_journal_.invalidate();
}

void ClusterState::set_budgets(std::vector<DisruptionBudget> budgets) {
  BERTH_CHECK(undo_.open_trials() == 0);
  budgets_ = Budgets(std::move(budgets));
  journal_.invalidate();
}

void ClusterState::set_gangs(Gangs gangs) {
  BERTH_CHECK(undo_.open_trials() == 0);
  gangs_ = std::move(gangs);
}

void ClusterState::prepare() {
  constexpr std::size_t kLeastEntriesKept = 4096;
  ++solves_;
  // Past about an entry a node, rebuilding is as quick as repairing.
  journal_.keep_at_least(std::max<std::size_t>(nodes_.slot_count(), kLeastEntriesKept));
  device_journal_.keep_at_least(std::max<std::size_t>(claims_.catalog().size(), kLeastEntriesKept));
  host_ports_.count_all_holders();
  nodes_.rank_names();
  if (counters_are_stale_ || departures_ > pods_.id_count()) recount();
}

/// Also sheds the logs, pod classes and selectors of pods that have gone.
void ClusterState::recount() {
  counters_ = PodCounters(namespaces_);
  pods_.for_each([this](PodId /*id*/, const BoundPod& each) {
    counters_.record(counters_.pod_class(each.pod->pod_template, each.pod->terminating), {each.slot, 1});
  });
  journal_.invalidate();  // Pod classes have new numbers.
  departures_ = 0;
  counters_are_stale_ = false;
}

}  // namespace berth
