#include "host/live/cache.h"

#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"
#include "host/live/resources.h"

namespace berth::live {
namespace {

/// What only extenders see differs in every version.
bool count_alike(const Pod& a, const Pod& b) {
  const PodTemplate& first = *a.pod_template;
  const PodTemplate& second = *b.pod_template;
  const auto claims_of = [](const Pod& pod) { return pod.claim_names ? *pod.claim_names : Labels{}; };
  return a.terminating == b.terminating && claims_of(a) == claims_of(b) &&
         (a.pod_template == b.pod_template ||
          (std::tie(first.labels, first.owner, first.gang, first.priority, *first.spec) ==
           std::tie(second.labels, second.owner, second.gang, second.priority, *second.spec)));
}

bool filter_alike(const Node& a, const Node& b) {
  const auto annotations = [](const Node& node) { return node.original ? node.original->annotations : Labels{}; };
  return std::tie(a.labels, a.taints, a.unschedulable, a.allocatable, a.features) ==
             std::tie(b.labels, b.taints, b.unschedulable, b.allocatable, b.features) &&
         annotations(a) == annotations(b);
}

/// Either may be null.
std::optional<ClusterEvent> event_between(const Object* before, const Object* after) {
  using enum ClusterEvent::Kind;
  const Object& either = after != nullptr ? *after : *before;
  if (const auto* node = std::get_if<NodePtr>(&either)) {
    if (after == nullptr) return ClusterEvent{kNodeGone, (*node)->name};
    if (before == nullptr || !filter_alike(*std::get<NodePtr>(*before), **node))
      return ClusterEvent{kNodeChanged, (*node)->name};
  } else if (const auto* name_space = std::get_if<Namespace>(&either)) {
    if (before == nullptr || std::get<Namespace>(*before).labels != name_space->labels) return ClusterEvent{kNamespace};
  } else if (const auto* gang = std::get_if<Gang>(&either)) {
    if (before == nullptr || after == nullptr || std::get<Gang>(*before) != *gang) return ClusterEvent{kGang};
  } else if (std::holds_alternative<std::vector<Gang>>(either) || std::holds_alternative<PodObject>(either)) {
    return ClusterEvent{kGang};
  } else if (std::holds_alternative<std::unique_ptr<StorageObject>>(either)) {
    return ClusterEvent{kStorage};
  } else if (std::holds_alternative<std::unique_ptr<DeviceObject>>(either)) {
    return ClusterEvent{kDevices};
  } else if (const auto* claim = std::get_if<ClaimPtr>(&either)) {
    // Devices that are merely taken help no waiting pod, unless it shares the claim.
    const ResourceClaim* old = before != nullptr ? std::get<ClaimPtr>(*before).get() : nullptr;
    if (old == nullptr || after == nullptr || old->allocation || ((*claim)->allocation && old->owner.name.empty()))
      return ClusterEvent{kDevices};
  }
  return std::nullopt;
}

template <class Map>
void add_deletions(const Map& known, std::vector<Change>& listed) {
  absl::flat_hash_set<const void*> present;
  for (const Change& change : listed) present.insert(find_in(known, change.key));
  std::vector<Change> deletions;
  for (const auto& [key, value] : known) {
    if (!present.contains(&value)) deletions.push_back({key});
  }
  std::ranges::sort(deletions, {}, [](const Change& each) { return each.key.fields(); });
  listed.insert(listed.begin(), std::make_move_iterator(deletions.begin()), std::make_move_iterator(deletions.end()));
}

}  // namespace

void Cache::observe(Observer* observer, Time now) {
  observer_ = observer;
  std::vector<CachedPod*> pending;
  for (auto& [key, each] : pods_) {
    if (each.pod.is_pending()) pending.push_back(&each);
  }
  std::ranges::sort(pending, {}, [](const CachedPod* each) {
    return std::tie(each->pod.created, each->pod.pod_template->name_space, each->pod.name);
  });
  for (CachedPod* each : pending) {
    forget(*each);
    nominate(*each, each->condition.nominated);
    if (observer != nullptr) observer->pod_is_pending(*each, true, now);
  }
  if (observer != nullptr) observer->settled();
}

bool Cache::is_synced(bool admits_queues) const {
  return listed_.size() == resources::kAlwaysWatched.size() + (admits_queues ? resources::kForQueues.size() : 0);
}

void Cache::apply(WatchEvents events) {
  const bool is_pods = events.resource == &resources::kPods;
  if (events.listed || events.is_unavailable) listed_.insert(events.resource);
  if (events.listed || events.is_unavailable) note_readable(*events.resource, nullptr, !events.is_unavailable);
  if (events.listed) {
    add_deletions(objects_.of(*events.resource), events.changes);
    if (is_pods) add_deletions(pods_, events.changes);
  }
  for (Change& change : events.changes) {
    if (!change.problem.empty()) {
      spdlog::warn("cannot read {} {}: {}", events.resource->kind, printable(change.key.name),
                   printable(change.problem));
    }
    is_pods ? apply_pod(change, events.received) : apply_other(*events.resource, change);
  }
  if (observer_ != nullptr) observer_->settled();
}

void Cache::event(const ClusterEvent& event) {
  if (observer_ != nullptr) observer_->handle_event(event);
}

CachedPod* Cache::find_pod(const ObjectKey& key) {
  const auto found = pods_.find(key);
  return found != pods_.end() ? &found->second : nullptr;
}

void Cache::erase_pod(const ObjectKey& key) {
  CachedPod* cached = find_pod(key);
  if (cached == nullptr) return;
  if (cached->pod.is_pending() && observer_ != nullptr) observer_->pod_stops_pending(*cached, {});
  nominate(*cached, {});
  release(*cached);
  pods_.erase(key);
}

void Cache::apply_pod(Change& change, Time received) {
  const CachedPod* known = find_pod(change.key);
  if (known != nullptr && change.object && known->uid == change.uid && known->version == change.version) return;
  Pod* next = change.object ? &std::get<PodObject>(*change.object).pod : nullptr;
  if (next != nullptr && next->has_succeeded) {
    erase_pod(change.key);
    return apply_other(resources::kPods, change);
  }
  Change no_longer_succeeded{change.key};
  apply_other(resources::kPods, no_longer_succeeded);
  if (next == nullptr || !(next->is_pending() || next->holds_node())) return erase_pod(change.key);
  // A pod loses its node only when etcd is restored.
  if (known != nullptr && (known->uid != change.uid || (known->pod.holds_node() && next->is_pending())))
    erase_pod(change.key);

  const auto [entry, is_new] = pods_.try_emplace(change.key);
  CachedPod& cached = entry->second;
  const bool is_redefined = is_new || !count_alike(cached.pod, *next) || cached.problem != change.problem;
  if (!is_new && cached.pod.is_pending() && next->holds_node() && observer_ != nullptr)
    observer_->pod_stops_pending(cached, next->node);

  const Symbol node = next->holds_node() ? next->node : cached.holds;
  const bool moves = is_redefined || node != cached.holds;
  if (moves) release(cached);
  const Symbol nominated = next->holds_node()                                         ? Symbol()
                           : change.condition.nominated != cached.condition.nominated ? change.condition.nominated
                                                                                      : cached.pod.nominated;
  next->nominated = cached.pod.nominated;
  cached = {std::move(*next),
            std::move(change.uid),
            std::move(change.version),
            change.generation,
            std::move(change.condition),
            std::move(change.problem),
            cached.holds,
            cached.id,
            std::move(change.symbols)};
  if (is_redefined) updater_.note_new_pod(cached.pod);
  updater_.note_start_time(cached);
  nominate(cached, nominated);
  if (moves && !node.empty()) {
    hold(cached, node);
    event({ClusterEvent::Kind::kPodArrived, node, &cached.pod});
  }
  if (cached.pod.is_pending() && observer_ != nullptr) observer_->pod_is_pending(cached, is_redefined, received);
}

void Cache::hold(CachedPod& pod, Symbol node) {
  pod.holds = node;
  updater_.add_pod(pod);
}

void Cache::release(CachedPod& pod) {
  const Symbol node = std::exchange(pod.holds, {});
  if (node.empty()) return;
  updater_.remove_pod(pod, node);
  event({ClusterEvent::Kind::kPodLeft, node});
}

bool Cache::assume(CachedPod& pod, Symbol node) {
  hold(pod, node);
  if (pod.problem.empty()) return true;
  release(pod);
  return false;
}

void Cache::forget(CachedPod& pod) {
  if (pod.is_assumed()) release(pod);
}

void Cache::nominate(CachedPod& pod, Symbol node) {
  const Symbol old = std::exchange(pod.pod.nominated, node);
  if (old == node) return;
  node.empty() ? static_cast<void>(nominees_.erase(&pod)) : static_cast<void>(nominees_.insert(&pod));
  if (!old.empty()) event({ClusterEvent::Kind::kPodLeft, old});
}

void Cache::apply_other(const kube::Resource& resource, Change& change) {
  ObjectStore::Objects& objects = objects_.of(resource);
  const StoredObject* known = find_in(objects, change.key);
  if (&resource == &resources::kCsiNodes && updater_.note_limits(change.key.name, change.problem.empty()))
    event({ClusterEvent::Kind::kNodeChanged, Symbol(change.key.name)});
  note_readable(resource, &change.key, change.problem.empty());
  if (!change.object && !change.problem.empty()) return;
  if (change.object ? known != nullptr && known->version == change.version : known == nullptr) return;
  const auto old = objects.extract(change.key);
  const Object* before = old ? &old.mapped().object : nullptr;
  const Object* after = nullptr;
  if (change.object) {
    StoredObject stored{std::move(change.version), std::move(*change.object), std::move(change.gang_status),
                        std::move(change.symbols)};
    after = &objects.emplace(change.key, std::move(stored)).first->second.object;
  }
  if (&resource == &resources::kResourceClaims && (after == nullptr || std::get<ClaimPtr>(*after)->allocation))
    objects_.promises.erase({change.key.name_space, change.key.name});
  objects_.note_for_queues(after != nullptr ? *after : *before, after != nullptr);
  if (std::ranges::count(resources::kForQueues, &resource) > 0) return updater_.note_wear();
  updater_.update(after != nullptr ? *after : *before, after != nullptr);
  if (const std::optional<ClusterEvent> found = event_between(before, after)) event(*found);
}

/// Without every claim and taint, it is not known which devices are free.
void Cache::note_readable(const kube::Resource& resource, const ObjectKey* key, bool is_readable) {
  const bool is_vital = &resource == &resources::kResourceClaims || &resource == &resources::kResourceSlices ||
                        (&resource == &resources::kDeviceTaintRules && (key != nullptr || is_readable));
  std::set<std::string>& unread = objects_.unread_devices;
  if (!is_vital || (is_readable && unread.empty())) return;
  const std::string what = key != nullptr ? fmt::format("{} {}/{}", resource.plural, key->name_space.text(), key->name)
                                          : std::string(resource.plural);
  // A new list makes void all that was known of the kind.
  const auto is_void = [&](const std::string& each) { return key != nullptr ? each == what : each.starts_with(what); };
  if (is_readable ? std::erase_if(unread, is_void) == 0 : !unread.insert(what).second) return;
  updater_.note_stale_devices();
  event({ClusterEvent::Kind::kDevices});
}

void Cache::promise_claim(const ClaimKey& key, const std::optional<Allocation>& allocation) {
  if (objects_.promises.erase(key) > 0 && !allocation) event({ClusterEvent::Kind::kDevices});
  if (allocation) {
    ObjectStore::Promise& promise = objects_.promises[key] = {*allocation};
    // Its symbols are the claim's and the slices', any of which may go first.
    for (const auto& [request, id, is_admin] : allocation->results) {
      for (const Symbol each : {request, id.driver, id.pool, id.device}) promise.symbols.hold(each);
    }
    for (const NodeSelectorTerm& term : allocation->node_selector.value_or(NodeRule{})) {
      for (const auto* list : {&term.on_labels, &term.on_name}) {
        for (const Requirement& each : *list) {
          promise.symbols.hold(each.key);
          for (const Symbol value : each.values) promise.symbols.hold(value);
        }
      }
    }
  }
  updater_.update_claim(key);
}

const Allocation* Cache::promised_allocation(const ClaimKey& key) const {
  const ObjectStore::Promise* promise = find_in(objects_.promises, key);
  return promise != nullptr ? &promise->allocation : nullptr;
}

void Cache::drop_claim_promises() {
  for (const auto& [key, promise] : std::exchange(objects_.promises, {})) updater_.update_claim(key);
}

void Cache::assume_storage(const kube::Resource& resource, const ObjectKey& key, StorageObject object) {
  StoredObject& stored = objects_.of(resource).at(key);
  if (const auto* volume = std::get_if<PersistentVolume>(&object); volume != nullptr && volume->claim) {
    stored.symbols.hold(volume->claim->name);
    stored.symbols.hold(volume->claim->uid);
  }
  stored.object = std::make_unique<StorageObject>(std::move(object));
  updater_.note_stale_storage();
  event({ClusterEvent::Kind::kStorage});
}

Cluster Cache::copy() const {
  Cluster cluster = objects_.cluster_without_pods();
  for (const auto& [key, each] : pods_) {
    cluster.pods.emplace_back(each.pod).node = each.holds;
    add_gang_replica(gang_key(each.pod), cluster.gangs);
  }
  return cluster;
}

}  // namespace berth::live
