#include "host/queue/workloads.h"

#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/solver/filters/routes.h"

namespace berth::queue {
namespace {

FailurePtr waiting_because(std::string why) { return make_failure(Outcome::kWaiting, std::move(why)); }

std::shared_ptr<const Demand> refused(FailurePtr why) {
  return std::make_shared<const Demand>(Demand{.refusal = std::move(why)});
}

}  // namespace

bool Workloads::is_in_a_queue(const Membership& membership, const Pod& pod) const {
  if (membership.is_queued() && tree_.objects().are_enforced) return true;
  return is_a_job(pod, membership) && tree_.find_queue({}) != kNone;
}

std::variant<MemberId, FailurePtr> Workloads::find_queue(Symbol name_space, Symbol local_queue) const {
  if (local_queue.empty() || !tree_.objects().are_enforced) return tree_.find_queue({});
  const LocalQueue* local = find_in(tree_.objects().local_queues, {name_space, local_queue});
  if (local == nullptr)
    return waiting_because(fmt::format("LocalQueue {}/{} was not found", name_space.text(), local_queue.text()));
  const MemberId queue = tree_.find_queue(local->cluster_queue);
  const std::string_view name = local->cluster_queue.text();
  if (queue == kNone) return waiting_because(fmt::format("ClusterQueue {} was not found", name));
  if (local->is_stopped)
    return waiting_because(fmt::format("LocalQueue {} is stopped by its stopPolicy", local_queue.text()));
  if (const FailurePtr& refusal = tree_.member(queue).refusal) return refusal;
  const std::optional<LabelSelector>& selector = tree_.spec(queue).namespace_selector;
  if (!selector || (!selector->empty() && !selector->matches(state_.namespaces().of(name_space))))
    return waiting_because(fmt::format("the namespaceSelector of ClusterQueue {} does not match namespace {}{}", name,
                                       name_space.text(), selector ? "" : ", since it has none"));
  return queue;
}

/// What runs holds its quota even in a queue that would admit nothing.
MemberId Workloads::queue_of_running(const Membership& membership, Symbol name_space) const {
  if (!membership.is_queued() || !tree_.objects().are_enforced) return tree_.find_queue({});
  const LocalQueue* local = find_in(tree_.objects().local_queues, {name_space, membership.submission.local_queue});
  return local != nullptr ? tree_.find_queue(local->cluster_queue) : kNone;
}

Workloads::Entry& Workloads::entry_for(const Membership& membership, const Pod& pod, Part part) {
  Entry* lone = nullptr;
  Entry*& entry = membership.key ? by_key_[{*membership.key, part}] : lone;
  if (entry == nullptr) {
    entry = &all_.emplace_back();
    entry->name_space = pod.pod_template->name_space;
    entry->name = membership.name;
    entry->limit = from_seconds(membership.submission.limit_seconds);
    entry->number = count();
    entry->membership = membership;
    const std::int32_t* stated = find_in(tree_.objects().priorities, membership.submission.priority_class);
    entry->priority = stated != nullptr ? *stated : pod.pod_template->priority;
    if (membership.recorded != nullptr) entry->priority = membership.recorded->priority.value_or(entry->priority);
    (part == Part::kPending ? pending_ : running_).push_back(entry);
  }
  entry->created = std::min(entry->created, from_seconds(membership.created));
  entry->membership.submission.fill_from(membership.submission);
  return *entry;
}

Workloads::Entry& Workloads::running_entry(const KueueWorkload& recorded) {
  Entry*& entry = by_record_[&recorded];
  if (entry != nullptr) return *entry;
  entry = running_.emplace_back(&all_.emplace_back());
  entry->name_space = recorded.owner.first;
  entry->name = recorded.owner.second.name.text();
  entry->queue = tree_.find_queue(recorded.cluster_queue);
  entry->priority = recorded.priority.value_or(0);
  entry->created = from_seconds(recorded.created);
  entry->limit = from_seconds(recorded.submission.limit_seconds);
  entry->number = count();
  entry->recorded = &recorded;
  entry->admitted = std::min(from_seconds(recorded.admitted), options_.now);
  entry->is_leaving = recorded.is_evicted;
  for (const auto& [flavor, resource, amount] : recorded.usage) {
    if (const QuotaId quota = tree_.find_quota(entry->queue, flavor, resource); quota != kNone)
      add_to(entry->usage, {quota, amount});
  }
  return *entry;
}

void Workloads::add_usage(Entry& running, const Pod& pod, NodeId node, Symbol flavors) {
  const Node* object = node != kNoNode ? state_.nodes().last_node(node).get() : nullptr;
  const Flavors own = flavors_on_node(pod.spec(), object, flavors, running.queue, tree_);
  for (const QuotaAmount& each : usage_of(pod.spec(), own, running.queue, tree_)) add_to(running.usage, each);
  for (const ResourceFlavor* each : own) {
    if (std::ranges::count(running.flavors, each->name) == 0) running.flavors.push_back(each->name);
  }
}

bool Workloads::add_bound(const Pod& pod, NodeId node) {
  const Membership membership = membership_of(pod, tree_.objects());
  if (!is_in_a_queue(membership, pod)) return false;
  const PodNotes notes = options_.notes_on(pod);
  const bool is_recorded = membership.is_admitted_by_kueue() && tree_.objects().are_enforced;
  Entry& entry = is_recorded ? running_entry(*membership.recorded)
                             : entry_for(membership, pod, pod.terminating ? Part::kLeaving : Part::kRunning);
  entry.placements.push_back({&pod, node});
  entry.is_protected |= notes.is_protected;
  entry.limit = std::min(entry.limit, from_seconds(membership.submission.limit_seconds));
  if (is_recorded) return true;
  entry.queue = queue_of_running(membership, entry.name_space);
  entry.admitted = std::min({entry.admitted, from_seconds(pod.started), options_.now});
  entry.is_leaving = pod.terminating;
  if (entry.queue != kNone) add_usage(entry, pod, node, notes.flavors.empty() ? pod.flavors : notes.flavors);
  return true;
}

void Workloads::add_all_bound() {
  state_.pods().for_each([this](PodId /*id*/, const BoundPod& each) { add_bound(*each.pod, each.slot); });
  if (!tree_.objects().are_enforced) return;
  std::vector<const KueueWorkload*> without_pods;
  for (const auto& [owner, each] : tree_.objects().workloads) {
    if (!each.cluster_queue.empty() && !by_record_.contains(&each)) without_pods.push_back(&each);
  }
  std::ranges::sort(without_pods, {},
                    [](const KueueWorkload* each) { return std::pair(each->owner.first, each->owner.second.name); });
  for (const KueueWorkload* each : without_pods) running_entry(*each);
}

bool Workloads::add_pending(const Pod& pod) {
  const Membership membership = membership_of(pod, tree_.objects());
  if (!is_in_a_queue(membership, pod)) return false;
  Entry& entry = entry_for(membership, pod, Part::kPending);
  entry.pods.push_back(&pod);
  if (!entry.refusal) entry.refusal = pod.pod_template->refusal;
  if (!entry.refusal) entry.refusal = options_.notes_on(pod).refusal;
  return true;
}

void Workloads::set_demand(QueuedWorkload& workload) {
  const PodTemplate* first = workload.pods.front()->pod_template.get();
  const auto is_alike = [&](const Pod* each) { return each->pod_template.get() == first; };
  std::shared_ptr<const Demand> own;
  // Where one such workload fails, so does the next, whatever is placed between them.
  const bool is_shared = first->gang.empty() && !Session::tells_apart(*workload.pods.front(), config_) &&
                         !depends_on_others(*first, config_.profile_of(*first->spec)) &&
                         std::ranges::all_of(workload.pods, is_alike);
  std::shared_ptr<const Demand>& demand = is_shared ? demands_[{workload.queue, first, workload.pods.size()}] : own;
  if (!demand) demand = std::make_shared<const Demand>(demand_of(workload.pods, workload.queue, tree_));
  workload.demand = demand;
}

void Workloads::forget_unused_demands() {
  absl::erase_if(demands_, [](const auto& each) { return each.second.use_count() == 1; });
}

/// Such a workload keeps its place, and so blocks a strict queue.
FailurePtr Workloads::find_refusal(const Entry& waiting) const {
  const Membership& membership = waiting.membership;
  if (const Symbol field = membership.submission.unmodelled_field; !field.empty() && membership.is_queued())
    return not_modelled(fmt::format("its workload has {}", field.text()));
  const bool is_group = membership.key && membership.key->second.kind == OwnerKind::kOther;
  if ((options_.is_live || is_group) && std::ssize(waiting.pods) < membership.size)
    return waiting_because(fmt::format("its workload has yet to make all of its {} pods", membership.size));
  return waiting.refusal;
}

void Workloads::prepare_waiting(Entry& waiting) {
  const Membership& membership = waiting.membership;
  const Symbol priority_class = membership.submission.priority_class;
  waiting_.push_back(&waiting);
  auto queue = find_queue(waiting.name_space, membership.submission.local_queue);
  if (membership.recorded != nullptr && !membership.recorded->is_active) {
    queue = waiting_because("its Workload is not active");
  } else if (tree_.objects().are_enforced && !priority_class.empty() && membership.recorded == nullptr &&
             !tree_.objects().priorities.contains(priority_class)) {
    queue = waiting_because(fmt::format("WorkloadPriorityClass {} was not found", priority_class.text()));
  }
  if (const FailurePtr* why = std::get_if<FailurePtr>(&queue)) {
    waiting.demand = refused(*why);
    return;
  }
  waiting.queue = std::get<MemberId>(queue);
  if (FailurePtr why = find_refusal(waiting)) {
    waiting.demand = refused(std::move(why));
  } else {
    set_demand(waiting);
  }
}

/// Displaced pods are the rest of a workload even if none of it runs any more.
void Workloads::prepare_rest(Entry& rest) {
  const bool is_all_displaced = std::ranges::all_of(rest.pods, is_displaced);
  if (Entry* const* running =
          rest.membership.key ? find_in(by_key_, {*rest.membership.key, Part::kRunning}) : nullptr) {
    rest.running = *running;
  } else if (is_all_displaced) {
    rest.running = running_.emplace_back(&all_.emplace_back(rest));
    rest.running->number = count();
    rest.running->queue = queue_of_running(rest.membership, rest.name_space);
    rest.running->admitted = options_.now;
  }
  if (rest.running == nullptr || rest.running->queue == kNone) return void(rest.running = nullptr);

  rest.queue = rest.running->queue;
  Entry before = {};
  before.queue = rest.queue;
  before.flavors = rest.running->flavors;
  for (const Pod* each : rest.pods) {
    if (is_displaced(each)) add_usage(before, *each, state_.nodes().find_slot(each->displaced_from), each->flavors);
  }
  rest.demand = std::make_shared<const Demand>(demand_of(rest.pods, rest.queue, tree_, before.flavors));
  rest.running->membership.size -= static_cast<std::int32_t>(rest.pods.size());
  rests_.push_back({rest.running, &rest, !is_all_displaced});
}

void Workloads::prepare() {
  for (Entry* each : pending_) {
    prepare_rest(*each);
    if (each->running == nullptr) prepare_waiting(*each);
  }
  std::erase_if(running_, [](const Entry* each) { return each->queue == kNone; });
  for (Entry* each : running_) {
    each->is_protected |= each->placements.empty();  // There is nothing to evict.
    const std::int64_t missing = each->membership.size - std::ssize(each->placements);
    if (options_.is_live && !each->is_leaving && missing > 0 && each->membership.key->second.kind == OwnerKind::kJob) {
      for (QuotaAmount& part : each->usage) part.amount += part.amount / std::ssize(each->placements) * missing;
    }
  }
}

void Workloads::give_to(Admitter& admitter) const {
  for (Entry* each : running_) admitter.add_running(*each);
  for (QueuedWorkload* each : waiting_) {
    if (each->queue != kNone) admitter.add_waiting(*each);
  }
}

}  // namespace berth::queue
