#include "host/control/pod_store.h"

#include <fmt/format.h>

#include "host/control/claims.h"

namespace berth::control {

Phase PodStore::phase(const Pod& pod) const {
  const Status* known = find_in(statuses_, &pod);
  if (pod.finished || (known != nullptr && known->is_gone)) return Phase::kGone;
  if (!(known != nullptr ? known->node : pod.node).empty())
    return pod.health == Health::kReady && !pod.terminating ? Phase::kReady : Phase::kNotReady;
  const FailurePtr failure = failure_of(pod);
  if (failure && failure->outcome == Outcome::kWaiting && pod.is_ordered) return Phase::kWaiting;
  return pod.pod_template->refusal ? Phase::kRefused : failure ? Phase::kUnschedulable : Phase::kPending;
}

Symbol PodStore::node_of(const Pod& pod) const {
  const Status* known = find_in(statuses_, &pod);
  return known != nullptr ? known->node : pod.node;
}

FailurePtr PodStore::failure_of(const Pod& pod) const {
  const Status* known = find_in(statuses_, &pod);
  return known != nullptr && known->failure ? known->failure : pod.pod_template->refusal;
}

bool PodStore::has_made(const Pod& pod) const {
  const std::vector<Pod>& given = context_.cluster.pods;
  return std::less{}(&pod, given.data()) || !std::less{}(&pod, given.data() + given.size());
}

std::span<const Pod* const> PodStore::made_for(const Workload& top) const {
  const auto* made = find_in(made_for_, &top);
  return made != nullptr ? *made : std::span<const Pod* const>{};
}

std::vector<const Pod*> PodStore::pods_of(const Workload& top) const {
  std::vector<const Pod*> pods;
  for (const std::span<const Pod* const> some : {context_.index.pods_of(top), made_for(top)})
    std::ranges::copy_if(some, std::back_inserter(pods),
                         [this](const Pod* each) { return phase(*each) != Phase::kGone; });
  return pods;
}

void PodStore::expect_room_for(std::int64_t pods) const {
  if (std::ssize(made_) + pods > kMaxNewPods)
    throw std::length_error(fmt::format("{} more pods would pass the limit of {} new pods", pods, kMaxNewPods));
}

bool PodStore::take_name(Symbol name_space, const std::string& name) {
  // The same in every run. Two names with one digest would only make a controller skip the second.
  const auto digest = [](Symbol space, std::string_view text) {
    return std::hash<std::string_view>{}(space.text()) * 3 + std::hash<std::string_view>{}(text);
  };
  // Listing every name would cost more than all else that a manifest of one workload needs.
  if (const auto initial = static_cast<unsigned char>(name.front()); !listed_initials_[initial]) {
    listed_initials_.set(initial);
    for (const Pod& pod : context_.cluster.pods) {
      if (!pod.name.starts_with(name.front())) continue;
      // A StatefulSet's pod, and an index's, comes back under its name.
      const bool comes_back = pod.finished && (pod.pod_template->owner.kind == OwnerKind::kStatefulSet ||
                                               pod.pod_template->labels.contains(names::kCompletionIndex));
      if (!comes_back) names_.insert(digest(pod.pod_template->name_space, pod.name));
    }
  }
  return names_.insert(digest(name_space, name)).second;
}

std::string PodStore::next_name(const Workload& top) {
  for (std::int64_t& number = next_numbers_[&top];;) {
    std::string name = fmt::format("{}-{}", top.id.name.text(), number++);
    if (take_name(top.name_space, name)) return name;
  }
}

const Pod& PodStore::create(Pod pod, const Pod* forerunner) {
  if (const FailurePtr refusal = pod.pod_template->refusal ? nullptr : quotas_.admit(pod))
    pod = with_refusal(std::move(pod), refusal);
  const Workload* top = context_.index.top_of(pod);
  const std::size_t end = context_.cluster.pods.size();
  Made& made = made_.emplace_back(Made{std::move(pod), top != nullptr ? std::min(top->position, end) : end, false});
  if (forerunner != nullptr && (!has_made(*forerunner) || replacements_.contains(forerunner))) {
    made.position =
        has_made(*forerunner) ? replacements_[forerunner]->position : forerunner - context_.cluster.pods.data();
    made.takes_place = true;
    replacements_[&made.pod] = &made;
  }
  if (top != nullptr) made_for_[top].push_back(&made.pod);
  changes_.created.push_back(&made.pod);
  return made.pod;
}

void PodStore::forget(const Pod& pod) {
  status(pod).is_gone = true;
  if (!pod.pod_template->refusal) quotas_.release(pod);
}

void PodStore::remove(const Pod& pod) {
  changes_.deleted.push_back({&pod, node_of(pod)});
  forget(pod);
}

void PodStore::record(const Decision& decision) {
  status(*decision.pod) = {decision.node, decision.failure, false,
                           decision.reserved ? decision.reserved->flavors : Symbol()};
}

PodStore::Changes PodStore::take_changes() {
  std::erase_if(changes_.created, [this](const Pod* each) { return phase(*each) == Phase::kGone; });
  return std::exchange(changes_, {});
}

std::vector<Pod> PodStore::merge_into(std::vector<Pod> pods) {
  std::vector<Made*> added;
  for (Made& made : made_) {
    if (made.pod.finished) continue;
    if (made.takes_place) {
      pods[made.position] = std::move(made.pod);
    } else {
      added.push_back(&made);
    }
  }
  std::ranges::stable_sort(added, {}, &Made::position);
  // From the back, so that each pod moves once.
  std::size_t unmoved = pods.size();
  pods.reserve(pods.size() + added.size());
  pods.resize(pods.size() + added.size());
  for (auto into = pods.rbegin(); !added.empty(); ++into) {
    if (added.back()->position < unmoved) {
      *into = std::move(pods[--unmoved]);
    } else {
      *into = std::move(added.back()->pod);
      added.pop_back();
    }
  }
  return pods;
}

void PodStore::commit(Cluster& cluster) && {
  const auto update = [](const Status& status, Pod& pod) {
    pod.node = status.node;
    if (!status.flavors.empty()) pod.flavors = status.flavors;
    pod.finished |= status.is_gone;
    pod.is_what_if |= status.is_gone;  // Which outdates its budget's status.
    if (!status.failure || !status.failure->keeps_nomination) pod.nominated = {};
  };
  for (const auto& [pod, status] : statuses_) {
    if (!has_made(*pod)) update(status, cluster.pods[pod - context_.cluster.pods.data()]);
  }
  std::shared_ptr<Storage> storage;
  for (Made& made : made_) {
    if (const Status* status = find_in(statuses_, &made.pod)) update(*status, made.pod);
    if (made.pod.finished || !made.pod.pod_template->new_claims) continue;
    if (!storage) storage = std::make_shared<Storage>(*cluster.storage);
    store_claims(made.pod, *storage);
  }
  if (storage) {
    bind_immediate_claims(*storage);
    cluster.storage = std::move(storage);
  }
  quotas_.commit(cluster);
  cluster.pods = merge_into(std::move(cluster.pods));
  // The input's order has been given its due, and later pods go last.
  for (Workload& each : cluster.workloads) each.position = SIZE_MAX;
}

}  // namespace berth::control
