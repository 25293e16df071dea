#include "host/encode/cluster_state.h"

#include <tbb/parallel_invoke.h>

#include "host/base/find_in.h"
#include "host/encode/nodes/layout.h"
#include "host/encode/pods/pod_requests.h"

namespace berth {

ClusterState::ClusterState(const Cluster& cluster)
    : volumes_(cluster.storage), budgets_(cluster.budgets), gangs_(cluster.gangs) {
  nodes_.reserve(cluster.nodes.size());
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
  const NodeId slot = nodes_.slot_for(name);
  if (slot == next_id(first_pod_on_)) {
    first_pod_on_.push_back(kNoPod);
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
    remember([this, old] { set_node(old); });
  } else {
    remember([this, name = node->name] { remove_node(name); });
  }
  if (!old || old->labels != node->labels) topologies_.clear();
  nodes_.set(slot, node);
  index_.add(slot, *node);
}

void ClusterState::remove_node(Symbol name) {
  const NodeId slot = nodes_.find_slot(name);
  if (slot == kNoNode || !nodes_.is_present(slot)) return;
  remember([this, old = nodes_.last_node(slot)] { set_node(old); });
  index_.remove(slot, *nodes_.last_node(slot));
  nodes_.remove(slot);
}

Footprint ClusterState::footprint(const Pod& pod) {
  return {counters_.pod_class(pod.pod_template, pod.terminating), pod.pod_template->priority, Footprint::must_list(pod),
          PodRequests(pod.spec()).charge([this](Symbol name) { return nodes_.resource(name); })};
}

void ClusterState::count(const BoundPod& bound, const Footprint& footprint, int pods) {
  counters_.record(footprint.pod_class, {bound.slot, pods});
  if (!footprint.is_listed) return;
  const Pod& pod = *bound.pod;
  if (footprint.volumes) {
    volumes_.add(*footprint.volumes, bound.slot, pods);
  } else if (!pod.spec().volumes.empty()) {
    volumes_.add({pod, volumes_.storage()}, bound.slot, pods);
  }
  if (pod.pod_template->gang.empty() || pod.terminating) return;
  std::vector<NodeId>& members = gang_members_[{pod.pod_template->name_space, pod.pod_template->gang}];
  if (pods > 0) {
    members.push_back(bound.slot);
  } else {
    members.erase(std::ranges::find(members, bound.slot));
  }
}

PodId ClusterState::add_pod(const Pod& pod, Symbol node) { return add({&pod, slot_for(node)}, footprint(pod)); }

PodId ClusterState::add(const BoundPod& bound, const Footprint& footprint) {
  nodes_.charge(bound.slot, footprint.charge, 1);
  return enrol(bound, footprint);
}

PodId ClusterState::enrol(const BoundPod& bound, const Footprint& footprint) {
  count(bound, footprint, 1);
  // Ids are reused last in, first out, so undoing a removal gives the pod its own again.
  const PodId id = take_unused(pods_, unused_ids_);
  pods_[id] = bound;
  pods_[id].has_volumes = footprint.is_listed && !bound.pod->spec().volumes.empty();
  pods_[id].next_on_node = std::exchange(first_pod_on_[bound.slot], id);
  lowest_priority_ = std::min(lowest_priority_, footprint.priority);
  remember([this, id] { remove_pod(id); });
  return id;
}

void ClusterState::remove_pod(PodId id) {
  if (id < 0 || id >= next_id(pods_) || pods_[id].pod == nullptr) throw std::invalid_argument("no pod has this id");
  const BoundPod gone = std::exchange(pods_[id], {});
  PodId* link = &first_pod_on_[gone.slot];
  while (*link != id) link = &pods_[*link].next_on_node;
  *link = gone.next_on_node;
  unused_ids_.push_back(id);
  const Footprint left = footprint(*gone.pod);
  nodes_.charge(gone.slot, left.charge, -1);
  count(gone, left, -1);
  ++departures_;
  remember([this, gone] { add(gone, footprint(*gone.pod)); });
}

const Pod& ClusterState::evict(PodId id) {
  const Pod& pod = *pods_.at(id).pod;
  const NodeId slot = pods_[id].slot;
  remove_pod(id);
  for (const HostPort& port : pod.spec().host_ports) overlook(port, slot, holders_of(port, slot));
  for (const std::int32_t budget : budgets_.covering(pod)) {
    if (budgets_.allowed()[budget] <= 0) continue;
    budgets_.add_allowed(budget, -1);
    remember([this, budget] { budgets_.add_allowed(budget, 1); });
  }
  return pod;
}

std::int32_t ClusterState::holders_of(const HostPort& port, NodeId slot) const {
  std::int64_t holders = 0;
  for (PodId id = first_pod_on_[slot]; id != kNoPod; id = pods_[id].next_on_node) {
    holders += std::ranges::count(pods_[id].pod->spec().host_ports, port);
  }
  return static_cast<std::int32_t>(holders);
}

void ClusterState::overlook(const HostPort& port, NodeId slot, std::int32_t holders) {
  const std::int32_t old = std::exchange(overlooked_[{port, slot}], holders);
  if (holders == 0) overlooked_.erase({port, slot});
  if (old == holders) return;
  counters_.record(port, {slot, old - holders});
  remember([this, port, slot, old] { overlook(port, slot, old); });
}

PortSet ClusterState::ports_on(NodeId slot) const {
  PortSet ports;
  for (PodId id = first_pod_on_[slot]; id != kNoPod; id = pods_[id].next_on_node) {
    for (const HostPort& port : pods_[id].pod->spec().host_ports) {
      const std::int32_t* overlooked = find_in(overlooked_, {port, slot});
      if (overlooked == nullptr || *overlooked < holders_of(port, slot)) ports.add({&port, 1}, 1);
    }
  }
  return ports;
}

void ClusterState::bind(const VolumeClaimBinding& binding) {
  volumes_.bind(binding);
  remember([this, binding] { volumes_.unbind(binding); });
}

std::vector<const Node*> ClusterState::nodes_of_members(const Gang& gang) const {
  std::vector<const Node*> nodes;
  if (const auto* slots = find_in(gang_members_, {gang.name_space, gang.name})) {
    for (const NodeId slot : *slots) {
      if (nodes_.is_present(slot)) nodes.push_back(nodes_.last_node(slot).get());
    }
  }
  return nodes;
}

void ClusterState::set_namespace(const Namespace& name_space) {
  Labels old = namespaces_.of(name_space.name);
  namespaces_.set(name_space.name, name_space.labels);
  counters_are_stale_ |= counters_.depends_on_namespace_labels() && old != namespaces_.of(name_space.name);
  remember([this, old = Namespace{name_space.name, std::move(old)}] { set_namespace(old); });
}

void ClusterState::set_service(const Service& service) {
  Service old{service.name_space, service.name, spread_defaults_.set_service(service)};
  remember([this, old = std::move(old)] { set_service(old); });
}

void ClusterState::set_controller(const Controller& controller) {
  Controller old{controller.name_space, controller.id, spread_defaults_.set_controller(controller)};
  remember([this, old = std::move(old)] { set_controller(old); });
}

void ClusterState::refuse_during_trial() const {
  if (!trial_starts_.empty()) throw std::logic_error("this change cannot be rolled back");
}

void ClusterState::set_storage(std::shared_ptr<const Storage> storage) {
  refuse_during_trial();
  volumes_ = VolumeUsage(std::move(storage));
  for (const BoundPod& each : pods_) {
    if (each.has_volumes) volumes_.add({*each.pod, volumes_.storage()}, each.slot, 1);
  }
}

void ClusterState::set_budgets(std::vector<DisruptionBudget> budgets) {
  refuse_during_trial();
  budgets_ = Budgets(std::move(budgets));
}

void ClusterState::set_gangs(Gangs gangs) {
  refuse_during_trial();
  gangs_ = std::move(gangs);
}

void ClusterState::roll_back() {
  if (trial_starts_.empty()) throw std::logic_error("no trial has begun");
  undoing_ = true;
  for (; undo_.size() > trial_starts_.back(); undo_.pop_back()) undo_.back()();
  undoing_ = false;
  trial_starts_.pop_back();
}

void ClusterState::keep() {
  if (trial_starts_.empty()) throw std::logic_error("no trial has begun");
  trial_starts_.pop_back();
  if (trial_starts_.empty()) undo_.clear();
}

void ClusterState::prepare() {
  ++solves_;
  while (!overlooked_.empty()) {
    const auto [port, slot] = overlooked_.begin()->first;
    overlook(port, slot, 0);
  }
  volumes_.forget_trades();
  nodes_.rank_names();
  if (counters_are_stale_ || departures_ > pods_.size()) recount();
}

/// Also sheds the logs, pod classes and selectors of pods that have gone.
void ClusterState::recount() {
  counters_ = PodCounters(namespaces_);
  for (const BoundPod& each : pods_) {
    if (each.pod != nullptr)
      counters_.record(counters_.pod_class(each.pod->pod_template, each.pod->terminating), {each.slot, 1});
  }
  departures_ = 0;
  counters_are_stale_ = false;
}

}  // namespace berth
