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

/// By the user's change, and not in another's place.
bool is_added(const Pod* pod) { return !pod->predates_change && pod->displaced_from.empty(); }

Amount amount_in(const Usage& usage, QuotaId quota) {
  const auto* found = std::ranges::find(usage, quota, &QuotaAmount::quota);
  return found != usage.end() ? found->amount : 0;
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

/// In large blocks, since a deque's page faults cost a fifth of a solve.
Workloads::Entry& Workloads::new_entry() {
  if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) blocks_.emplace_back().reserve(count_ + 8);
  Entry& entry = blocks_.back().emplace_back();
  entry.number = ++count_;
  return entry;
}

Workloads::Entry& Workloads::entry_for(const Membership& membership, const Pod& pod, Part part) {
  Entry* lone = nullptr;
  Entry*& entry = membership.key ? by_key_[{*membership.key, part}] : lone;
  if (entry == nullptr) {
    entry = &new_entry();
    entry->name_space = pod.pod_template->name_space;
    entry->name = membership.name;
    entry->limit = from_seconds(membership.submission.limit_seconds);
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
  entry = running_.emplace_back(&new_entry());
  entry->name_space = recorded.owner.first;
  entry->name = recorded.owner.second.name.text();
  entry->queue = tree_.find_queue(recorded.cluster_queue);
  entry->priority = recorded.priority.value_or(0);
  entry->created = from_seconds(recorded.created);
  entry->limit = from_seconds(recorded.submission.limit_seconds);
  entry->recorded = &recorded;
  entry->admitted = std::min(from_seconds(recorded.admitted), options_.now);
  entry->is_leaving = recorded.is_evicted;
  for (const auto& [flavor, resource, amount] : recorded.usage) {
    if (const QuotaId quota = tree_.find_quota(entry->queue, flavor, resource); quota != kNone)
      add_to(entry->usage, {quota, amount});
    if (std::ranges::count(entry->flavors, flavor) == 0) entry->flavors.push_back(flavor);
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

void Workloads::add_bound(const Pod& pod, NodeId node) {
  const Membership membership = membership_of(pod, tree_.objects());
  if (!is_in_a_queue(membership, pod)) return;
  const PodNotes notes = options_.notes_on(pod);
  const bool is_recorded = membership.is_admitted_by_kueue() && tree_.objects().are_enforced;
  Entry& entry = is_recorded ? running_entry(*membership.recorded)
                             : entry_for(membership, pod, pod.terminating ? Part::kLeaving : Part::kRunning);
  entry.placements.push_back({&pod, node});
  entry.is_protected |= notes.is_protected;
  entry.limit = std::min(entry.limit, from_seconds(membership.submission.limit_seconds));
  entry.membership.submission.fails_at = membership.submission.fails_at;
  if (is_recorded) return;
  entry.queue = queue_of_running(membership, entry.name_space);
  entry.admitted = std::min({entry.admitted, from_seconds(pod.started), options_.now});
  entry.is_leaving = pod.terminating;
  if (entry.queue != kNone) add_usage(entry, pod, node, notes.flavors.empty() ? pod.flavors : notes.flavors);
}

void Workloads::add_all_bound() {
  state_.pods().for_each([this](PodId /*id*/, const BoundPod& each) { add_bound(*each.pod, each.slot); });
  if (!tree_.objects().are_enforced) return;
  std::vector<const KueueWorkload*> without_pods;
  for (const auto& [owner, each] : tree_.objects().workloads) {
    // A lone pod's record goes with the pod.
    if (!each.cluster_queue.empty() && owner.second.kind != OwnerKind::kNone && !by_record_.contains(&each))
      without_pods.push_back(&each);
  }
  std::ranges::sort(without_pods, {},
                    [](const KueueWorkload* each) { return std::pair(each->owner.first, each->owner.second.name); });
  for (const KueueWorkload* each : without_pods) running_entry(*each);
}

void Workloads::add_pending(const Pod& pod) {
  const Membership membership = membership_of(pod, tree_.objects());
  Entry& entry = entry_for(membership, pod, Part::kPending);
  entry.pods.push_back(&pod);
  if (tree_.objects().are_enforced && entry.membership.submission.local_queue != membership.submission.local_queue)
    entry.refusal = not_modelled("the pods of its gang or its workload do not all name the same queue");
  if (!entry.refusal) entry.refusal = pod.pod_template->refusal;
  if (!entry.refusal) entry.refusal = options_.notes_on(pod).refusal;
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

/// Null for a workload that has yet to be admitted. Displaced pods have been, even if none of them runs any more.
Workloads::Entry* Workloads::running_part_of(const Entry& rest) {
  const Membership& membership = rest.membership;
  if (membership.is_admitted_by_kueue() && tree_.objects().are_enforced) {
    Entry& recorded = running_entry(*membership.recorded);
    return recorded.is_leaving || recorded.queue == kNone ? nullptr : &recorded;
  }
  const MemberId queue = queue_of_running(membership, rest.name_space);
  if (queue == kNone) return nullptr;
  if (Entry* const* running = membership.key ? find_in(by_key_, {*membership.key, Part::kRunning}) : nullptr)
    return (*running)->queue == queue ? *running : nullptr;
  if (!std::ranges::all_of(rest.pods, is_displaced)) return nullptr;
  Entry* emptied = running_.emplace_back(&new_entry());
  *emptied = rest;
  emptied->number = count();
  emptied->queue = queue;
  emptied->admitted = options_.now;
  return emptied;
}

Usage Workloads::usage_of_bound(const Entry& recorded) {
  Entry bound = {};
  bound.queue = recorded.queue;
  for (const auto& [pod, node] : recorded.placements) add_usage(bound, *pod, node, join_names(recorded.flavors));
  return bound.usage;
}

/// Frees for the wanted usage what Kueue has granted a workload beyond its bound pods. Gives whether that is enough.
bool Workloads::draw_on_record(Entry& recorded, const Usage& wanted) {
  const Usage bound = usage_of_bound(recorded);
  Usage drawn;
  for (QuotaAmount& each : recorded.usage) {
    const Amount spare = std::max<Amount>(each.amount - amount_in(bound, each.quota), 0);
    each.amount -= drawn.emplace_back(QuotaAmount{each.quota, std::min(spare, amount_in(wanted, each.quota))}).amount;
  }
  return std::ranges::all_of(wanted,
                             [&](const QuotaAmount& each) { return each.amount <= amount_in(drawn, each.quota); });
}

void Workloads::prepare_rest(Entry& rest, Entry& running) {
  rest.queue = running.queue;
  const bool is_recorded = running.recorded != nullptr;
  Entry wanted = {};
  wanted.queue = rest.queue;
  wanted.flavors = running.flavors;
  for (const Pod* each : rest.pods) {
    if (is_recorded) {
      add_usage(wanted, *each, kNoNode, join_names(running.flavors));
    } else if (is_displaced(each)) {
      add_usage(wanted, *each, state_.nodes().find_slot(each->displaced_from), each->flavors);
    }
  }
  const bool has_grown = !options_.is_live && std::ranges::any_of(rest.pods, is_added);
  const bool has_quota =
      is_recorded ? draw_on_record(running, wanted.usage) || !has_grown : std::ranges::all_of(rest.pods, is_displaced);

  // A queue that admits nothing still lets its workloads run to their end.
  const auto queue = find_queue(rest.name_space, rest.membership.submission.local_queue);
  const FailurePtr* why = has_grown && !has_quota ? std::get_if<FailurePtr>(&queue) : nullptr;
  rest.demand =
      why != nullptr ? refused(*why)
      : rest.refusal && rest.refusal->outcome == Outcome::kNotModelled
          ? refused(rest.refusal)
          : std::make_shared<const Demand>(demand_of(rest.pods, rest.queue, tree_, {wanted.flavors, has_quota}));
  running.limit = std::min(running.limit, rest.limit);
  running.membership.size -= static_cast<std::int32_t>(rest.pods.size());
  rests_.push_back({&running, &rest, !has_quota});
}

void Workloads::prepare_running(Entry& running) {
  const Membership& membership = running.membership;
  if (running.recorded != nullptr && std::ranges::any_of(running.placements, is_added, &Placement::pod)) {
    for (const auto [quota, amount] : usage_of_bound(running))
      add_to(running.usage, {quota, std::max<Amount>(amount - amount_in(running.usage, quota), 0)});
  }
  running.is_protected |= running.placements.empty();  // There is nothing to evict.
  if (!running.is_leaving) running.admitted = std::min(running.admitted, options_.admitted_at(running));
  if (const std::int64_t end = from_seconds(membership.submission.fails_at);
      end != kNever && end <= running.deadline()) {
    running.limit = std::max<std::int64_t>(end - running.admitted, 0);
    running.fails_at_deadline = true;
  }
  const std::int64_t missing = membership.size - std::ssize(running.placements);
  if (options_.is_live && !running.is_leaving && missing > 0 && membership.key->second.kind == OwnerKind::kJob) {
    for (QuotaAmount& part : running.usage) part.amount += part.amount / std::ssize(running.placements) * missing;
  }
}

void Workloads::prepare() {
  for (Entry* each : pending_) {
    Entry* running = running_part_of(*each);
    running != nullptr ? prepare_rest(*each, *running) : prepare_waiting(*each);
  }
  std::ranges::stable_sort(rests_, {}, &Rest::needs_quota);
  std::erase_if(running_, [](const Entry* each) { return each->queue == kNone; });
  for (Entry* each : running_) prepare_running(*each);
}

void Workloads::give_to(Admitter& admitter) const {
  for (Entry* each : running_) admitter.add_running(*each);
  for (QueuedWorkload* each : waiting_) {
    if (each->queue != kNone) admitter.add_waiting(*each);
  }
}

}  // namespace berth::queue
