#include "host/encode/cluster_state.h"

#include "host/encode/layout.h"
#include "host/encode/pod_requests.h"

namespace berth {

ClusterState::ClusterState(const Cluster& cluster) {
  nodes_.reserve(cluster.nodes.size());
  for (const Node* node : layout_order(cluster)) slot_for(node->name);
  for (const NodePtr& node : cluster.nodes) set_node(node);
  for (const Namespace& name_space : cluster.namespaces) set_namespace(name_space);
  for (const Service& service : cluster.services) set_service(service);
  for (const Controller& controller : cluster.controllers) set_controller(controller);

  pods_.reserve(cluster.pods.size());
  absl::flat_hash_map<const PodTemplate*, Footprint> footprints;
  for (const Pod& pod : cluster.pods) {
    if (!pod.holds_node()) continue;
    if (pod.terminating || pod.from.use_count() == 1) {
      add_pod(pod);
      continue;
    }
    const auto [known, is_new] = footprints.try_emplace(pod.from.get());
    if (is_new) known->second = footprint(pod.from, false);
    add_pod(pod.from, false, known->second, slot_for(pod.node));
  }
}

NodeId ClusterState::slot_for(Symbol name) {
  const NodeId slot = nodes_.slot_for(name);
  if (slot == next_id(residents_)) {
    residents_.emplace_back();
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

Footprint ClusterState::footprint(const TemplatePtr& pod, bool terminating) {
  return {census_.cohort(pod, terminating),
          PodRequests(*pod->spec).charge([this](Symbol name) { return nodes_.resource(name); })};
}

PodId ClusterState::add_pod(const Pod& pod) {
  return add_pod(pod.from, pod.terminating, footprint(pod.from, pod.terminating), slot_for(pod.node));
}

PodId ClusterState::add_pod(const TemplatePtr& pod, bool terminating, const Footprint& footprint, NodeId slot) {
  nodes_.charge(slot, footprint.charge, 1);
  census_.record(footprint.cohort, {slot, 1});

  // Ids are reused last in, first out, so undoing a removal gives the pod its own again.
  const PodId id = take_unused(pods_, unused_ids_);
  Residents& residents = residents_[slot];
  pods_[id] = {pod, slot, std::exchange(residents.first, id), terminating};
  residents.lowest_priority = std::min(residents.lowest_priority, pod->priority);
  lowest_priority_ = std::min(lowest_priority_, pod->priority);
  remember([this, id] { remove_pod(id); });
  return id;
}

void ClusterState::remove_pod(PodId id) {
  if (id < 0 || id >= next_id(pods_) || !pods_[id].from) throw std::invalid_argument("no pod has this id");
  unlink(id);
  const BoundPod gone = std::exchange(pods_[id], {});
  unused_ids_.push_back(id);

  const Footprint left = footprint(gone.from, gone.terminating);
  nodes_.charge(gone.slot, left.charge, -1);
  census_.record(left.cohort, {gone.slot, -1});
  ++departures_;
  remember([this, gone] { add_pod(gone.from, gone.terminating, footprint(gone.from, gone.terminating), gone.slot); });
}

void ClusterState::unlink(PodId id) {
  Residents& residents = residents_[pods_[id].slot];
  residents.lowest_priority = INT32_MAX;
  for (PodId* link = &residents.first; *link != kNoPod;) {
    BoundPod& pod = pods_[*link];
    if (*link == id) {
      *link = pod.next_on_node;
    } else {
      residents.lowest_priority = std::min(residents.lowest_priority, pod.from->priority);
      link = &pod.next_on_node;
    }
  }
}

void ClusterState::set_namespace(const Namespace& name_space) {
  Labels old = namespaces_.of(name_space.name);
  namespaces_.set(name_space.name, name_space.labels);
  census_is_stale_ |= census_.depends_on_namespace_labels() && old != namespaces_.of(name_space.name);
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
  nodes_.rank_names();
  if (census_is_stale_ || departures_ > pods_.size()) recount();
}

/// Also sheds the logs, cohorts and selectors of pods that have gone.
void ClusterState::recount() {
  census_ = Census(namespaces_);
  for (const BoundPod& pod : pods_) {
    if (pod.from) census_.record(census_.cohort(pod.from, pod.terminating), {pod.slot, 1});
  }
  departures_ = 0;
  census_is_stale_ = false;
}

}  // namespace berth
