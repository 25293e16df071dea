#include "host/live/state_updater.h"

#include <spdlog/spdlog.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/live/outlines.h"
#include "host/live/resources.h"

namespace berth::live {

void StateUpdater::add_pod(CachedPod& pod) {
  const Symbol node = pod.holds;
  try {
    if (state_) pod.id = state_->add_pod(pod.pod, node);
  } catch (const InputError& error) {
    pod.problem = error.what();
    pod.pod.pod_template = without_requests(*pod.pod.pod_template);
    pod.id = state_->add_pod(pod.pod, node);
  }
  if (pod.problem.empty()) return;
  spdlog::warn("node {} takes no more pods while it has {}: {}", printable(node.text()), printable(pod.pod.full_name()),
               printable(pod.problem));
  ++unmodelled_on_[node];
  update_node(node);
}

void StateUpdater::remove_pod(CachedPod& pod, Symbol node) {
  if (pod.id != kNoPod) state_->remove_pod(std::exchange(pod.id, kNoPod));
  if (!pod.problem.empty() && --unmodelled_on_[node] == 0) {
    unmodelled_on_.erase(node);
    update_node(node);
  }
}

void StateUpdater::note_start_time(const CachedPod& pod) {
  if (pod.id != kNoPod) state_->note_start_time(pod.id);
}

void StateUpdater::note_new_pod(const Pod& pod) {
  ++wear_;
  has_stale_gangs_ |= state_ && is_gang_replica(pod.pod_template->gang) && !state_->gangs().contains(gang_key(pod));
}

bool StateUpdater::note_limits(const std::string& node, bool are_readable) {
  const bool has_changed = are_readable ? with_unread_limits_.erase(node) > 0 : with_unread_limits_.insert(node).second;
  if (has_changed) update_node(Symbol(node));
  return has_changed;
}

void StateUpdater::update(const Object& object, bool is_present) {
  ++wear_;
  if (!state_) return;
  if (const auto* node = std::get_if<NodePtr>(&object)) {
    update_node((*node)->name);
  } else if (const auto* name_space = std::get_if<Namespace>(&object)) {
    state_->set_namespace(is_present ? *name_space : Namespace{name_space->name});
  } else if (const auto* service = std::get_if<Service>(&object)) {
    state_->set_service(is_present ? *service : Service{service->name_space, service->name});
  } else if (const auto* workload = std::get_if<std::unique_ptr<Workload>>(&object)) {
    state_->set_controller(
        {(*workload)->name_space, (*workload)->id, is_present ? (*workload)->selector : LabelSelector{}});
  } else if (const auto* claim = std::get_if<ClaimPtr>(&object)) {
    update_claim((*claim)->key);
  }
  has_stale_devices_ |= std::holds_alternative<std::unique_ptr<DeviceObject>>(object);
  has_stale_storage_ |= std::holds_alternative<std::unique_ptr<StorageObject>>(object);
  has_stale_budgets_ |= std::holds_alternative<std::unique_ptr<DisruptionBudget>>(object);
  has_stale_gangs_ |= std::holds_alternative<Gang>(object) || std::holds_alternative<std::vector<Gang>>(object) ||
                      std::holds_alternative<PodObject>(object);
}

void StateUpdater::update_claim(const ClaimKey& key) {
  if (state_) state_->change_claim({key, objects_.claim(key)});
}

void StateUpdater::update_node(Symbol name) {
  if (!state_) return;
  const StoredObject* stored = objects_.find(resources::kNodes, {{}, std::string(name.text())});
  if (stored == nullptr) return state_->remove_node(name);
  NodePtr node = std::get<NodePtr>(stored->object);
  if (unmodelled_on_.contains(name) || with_unread_limits_.contains(std::string(name.text()))) {
    Node closed = *node;
    closed.allocatable.erase(names::kPods);
    node = std::make_shared<const Node>(std::move(closed));
  }
  state_->set_node(node);
}

void StateUpdater::rebuild() {
  state_.reset();
  reclaim_symbols();  // Only the old state has kept those of objects that are gone.
  state_ = std::make_unique<ClusterState>(objects_.cluster_without_pods());
  unmodelled_on_.clear();
  for (auto& [key, each] : pods_) {
    each.id = kNoPod;
    if (!each.holds.empty()) add_pod(each);
  }
  for (const std::string& node : with_unread_limits_) update_node(Symbol(node));
  state_->prepare();
  wear_ = 0;
  has_stale_storage_ = has_stale_devices_ = has_stale_budgets_ = false;
  has_stale_gangs_ = true;
}

void StateUpdater::update_gangs() {
  Gangs gangs = objects_.gangs();
  if (!objects_.of(resources::kWorkloads).empty()) {
    for (const auto& [key, each] : pods_) add_gang_replica(gang_key(each.pod), gangs);
  }
  state_->set_gangs(std::move(gangs));
}

ClusterState& StateUpdater::state(bool with_storage) {
  // The state keeps a slot for every node, and an index entry for every label, that it has ever seen.
  constexpr std::size_t kLeastWear = 5'000;
  if (!state_ || wear_ > kLeastWear + 2 * (pods_.size() + state_->nodes().node_count())) rebuild();
  if (with_storage && std::exchange(has_stale_storage_, false)) state_->set_storage(objects_.storage());
  if (with_storage && std::exchange(has_stale_devices_, false)) state_->set_devices(objects_.devices());
  if (std::exchange(has_stale_budgets_, false)) state_->set_budgets(objects_.budgets());
  if (std::exchange(has_stale_gangs_, false)) update_gangs();
  return *state_;
}

}  // namespace berth::live
