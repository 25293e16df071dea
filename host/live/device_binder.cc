#include "host/live/device_binder.h"

#include <fmt/format.h>

#include "host/live/resources.h"
#include "host/rules/devices/allocator.h"
#include "host/rules/pod_volumes.h"

namespace berth::live {
namespace {

/// Far longer than a scheduler takes from choosing a device to writing it.
constexpr Duration kTimeForRivals = 1s;
constexpr Duration kLongestWaitForRivals = 10s;

const DeviceBinder::Progress kNotYet{false};
const DeviceBinder::Progress kOvertaken{false, ""};

}  // namespace

DeviceBinder::~DeviceBinder() { cache_.drop_claim_promises(); }  // NOLINT(bugprone-exception-escape)

void DeviceBinder::promise(const CachedPod& pod, std::span<const ClaimChoice> choices) {
  for (const ClaimChoice& each : choices) {
    wanted_[&pod].push_back({each.claim->key, each.is_new, pod.uid, {pod.pod.name, pod.pod.uid}, loop_.now()});
    if (each.is_new) cache_.promise_claim(each.claim->key, each.claim->allocation);
  }
}

std::optional<WatchedClaim> DeviceBinder::watched(const ClaimKey& key) const {
  const StoredObject* stored = cache_.objects().find(resources::kResourceClaims, {key.first, key.second});
  if (stored == nullptr) return std::nullopt;
  return WatchedClaim{*std::get<ClaimPtr>(stored->object), stored->version};
}

bool DeviceBinder::awaits_write(WatchedClaim watched) const {
  const Written* written = find_in(written_, watched.claim.key);
  return written != nullptr && written->version == watched.version && written->error.empty();
}

bool DeviceBinder::shares_a_device(const ClaimKey& key) const {
  const ClaimLedger& ledger = cache_.state(true).claims();
  bool shares = false;
  ledger.for_each_held(ledger.find(key).get(), [&](DeviceRow row) { shares |= ledger.holders(row) > 1; });
  return shares;
}

DeviceBinder::Progress DeviceBinder::advance(const CachedPod& pod) {
  Progress all;
  const auto found = wanted_.find(&pod);
  if (found == wanted_.end()) return all;
  for (Wanted& each : found->second) {
    Progress own = advance(pod, each);
    if (own.refusal) return own;
    all.is_ready &= own.is_ready;
  }
  return all;
}

DeviceBinder::Progress DeviceBinder::advance(const CachedPod& pod, Wanted& wanted) {
  const std::optional<WatchedClaim> now = watched(wanted.key);
  if (!now || now->claim.terminating) return kOvertaken;
  if (awaits_write(*now) || std::ranges::count(abandoned_, wanted.key, &Wanted::key) > 0) return kNotYet;
  if (const auto last = written_.extract(wanted.key); last && last.mapped().version == now->version)
    return {false, fmt::format("claim {}: {}", display_name(wanted.key), last.mapped().error)};

  const ResourceClaim& claim = now->claim;
  const bool is_reserved = std::ranges::count(claim.reserved_for, wanted.pod) > 0;
  if (shares_a_device(wanted.key)) {
    note_rival();
    wanted.is_new = true;  // Whoever wrote it, the allocation must go.
    if (!claim.allocation || claim.reserved_for.size() == (is_reserved ? 1 : 0)) return kOvertaken;
    return {false, fmt::format("claim {} has a device that another claim has too", display_name(wanted.key))};
  }
  const Devices& devices = cache_.state(true).claims().devices();
  if (!claim.allocation) {
    const Allocation* promised = cache_.promised_allocation(wanted.key);
    const auto has_class = [&](const DeviceAsk& ask) { return devices.classes.contains(ask.device_class); };
    const auto has_classes = [&](const DeviceRequest& each) { return std::ranges::all_of(each.asks, has_class); };
    if (promised == nullptr || !std::ranges::all_of(claim.spec->requests, has_classes)) return kOvertaken;
    if (wanted.is_new) allocate(*now, pod, wanted, *promised);
    return kNotYet;
  }
  const StoredObject* node = cache_.objects().find(resources::kNodes, {{}, std::string(pod.holds.text())});
  const std::optional<NodeRule>& reach = claim.allocation->node_selector;
  if (node == nullptr || (reach && !satisfies(*std::get<NodePtr>(node->object), *reach))) {
    wanted.is_new = false;
    return kOvertaken;
  }
  if (is_reserved) return check_reserved(wanted);
  wanted.is_new = false;
  write(*now, reservation_patch(*now, pod, nullptr, devices));
  return kNotYet;
}

/// A busy rival goes first. Giving a device up afterwards is not as good: kube-scheduler then takes it for free, even
/// though a claim of its own holds it.
void DeviceBinder::allocate(WatchedClaim watched, const CachedPod& pod, const Wanted& wanted,
                            const Allocation& promised) {
  if (!watched.claim.is_protected) return write(watched, read_for_finalizer(watched.claim.key), add_finalizer);
  if (!rival_seen_ || has_come(std::min(*rival_seen_ + kTimeForRivals, wanted.since + kLongestWaitForRivals)))
    write(watched, reservation_patch(watched, pod, &promised, cache_.state(true).claims().devices()));
}

DeviceBinder::Progress DeviceBinder::check_reserved(Wanted& wanted) {
  if (!wanted.seen_reserved) wanted.seen_reserved = loop_.now();
  return {!rival_seen_ || has_come(*wanted.seen_reserved + kTimeForRivals)};
}

bool DeviceBinder::has_come(Time time) {
  if (loop_.now() >= time) return true;
  if (!timer_) {
    timer_ = loop_.after(kTimeForRivals / 10, [this] {
      timer_.reset();
      on_progress_();
    });
  }
  return false;
}

void DeviceBinder::end(const CachedPod& pod, bool is_bound) {
  auto ended = wanted_.extract(&pod);
  if (!ended) return;
  for (Wanted& each : ended.mapped()) {
    // Whichever scheduler has bound the pod relies on the reservation.
    if (is_bound) each.pod = {};
    if (!give_back(each)) abandoned_.push_back(std::move(each));
  }
}

bool DeviceBinder::give_back(const Wanted& wanted) {
  const std::optional<WatchedClaim> now = watched(wanted.key);
  if (now && awaits_write(*now)) return false;
  if (wanted.is_new) cache_.promise_claim(wanted.key, std::nullopt);
  if (!now || !now->claim.allocation || wanted.pod.name.empty()) return true;
  const auto own = std::ranges::count(now->claim.reserved_for, wanted.pod);
  if (wanted.is_new && own == std::ssize(now->claim.reserved_for) && (own > 0 || shares_a_device(wanted.key))) {
    write(*now, deallocation_patch(*now));
  } else if (own > 0) {
    write(*now, unreservation_patch(*now, wanted.pod_uid));
  }
  return true;
}

void DeviceBinder::deallocate(const ClaimKey& key) {
  const std::optional<WatchedClaim> now = watched(key);
  const auto is_wanted = [&](const auto& each) { return std::ranges::count(each.second, key, &Wanted::key) > 0; };
  if (now && now->claim.allocation && !awaits_write(*now) && std::ranges::none_of(wanted_, is_wanted))
    write(*now, deallocation_patch(*now));
}

void DeviceBinder::review() {
  std::erase_if(abandoned_, [this](const Wanted& each) { return give_back(each); });
  absl::erase_if(written_, [this](const auto& each) {
    const std::optional<WatchedClaim> now = watched(each.first);
    return !now || now->version != each.second.version;
  });
}

void DeviceBinder::write(WatchedClaim watched, kube::Request request, NextRequest next) {
  written_[watched.claim.key] = {watched.version};
  send(watched.claim.key, watched.version, std::move(request), next);
}

void DeviceBinder::send(const ClaimKey& key, const std::string& version, kube::Request request, NextRequest next) {
  const auto answered = [this, key, version, next](const kube::Reply& reply) {
    const auto found = written_.find(key);
    if (found == written_.end() || found->second.version != version) return false;
    if (reply.ok() && next != nullptr) send(key, version, next(reply, key, version), nullptr);
    if (reply.ok() || reply.is_outdated()) return false;
    if (reply.is_worth_retrying()) return true;
    found->second.error = reply.describe();
    on_progress_();
    return false;
  };
  writer_.push(Writer::kDecisions, {[request = std::move(request)] { return std::optional(request); }, answered});
}

}  // namespace berth::live
