#include "host/live/binder.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"
#include "host/live/requests.h"
#include "host/solver/filters/routes.h"

namespace berth::live {
namespace {

constexpr int kMostFailures = 5;

}  // namespace

Binder::Binder(kube::Loop& loop, Cache& cache, Writer& writer, Metrics& metrics, const SchedulerConfig& config,
               Callbacks callbacks)
    : loop_(loop),
      cache_(cache),
      writer_(writer),
      metrics_(metrics),
      config_(config),
      callbacks_(std::move(callbacks)),
      volumes_(cache, writer, [this] { review(); }),
      devices_(loop, cache, writer, [this] { review(); }) {}

const Extender* Binder::extender_for(const Pod& pod) const {
  return config_.live.binder && config_.live.binder->manages(pod.spec()) ? &*config_.live.binder : nullptr;
}

void Binder::bind(Pending& pod, Reservations reserved, std::optional<GangKey> gang) {
  devices_.promise(pod.cached, reserved.claims);
  for (const VolumeChoice& claim : reserved.volumes) volumes_.promise(pod.cached, claim);
  const PodSpec& spec = pod.pod().spec();
  hold(std::make_shared<Assumption>(Assumption{pod, std::move(reserved.volumes), gang,
                                               depends_on_others(*pod.pod().pod_template, config_.profile_of(spec))}));
}

void Binder::hold(const AssumptionPtr& assumption) {
  assumption->number = ++holds_;
  assumptions_[assumption->pod.arrival] = held_[assumption->pod.arrival] = assumption;
  for (const VolumeChoice& each : assumption->claims) {
    assumption->symbols.hold(each.claim);
    assumption->symbols.hold(each.volume);
  }
  assumption->timer = loop_.after(config_.profile_of(assumption->pod.pod().spec()).bind_timeout,
                                  [this, weak = std::weak_ptr(assumption)] {
                                    recall(weak.lock(), "binding volumes: timed out");
                                    review();
                                  });
}

void Binder::handle_event(const ClusterEvent& event) {
  using enum ClusterEvent::Kind;
  if (event.kind == kNodeChanged || event.kind == kNodeGone || event.kind == kPodArrived) {
    doubts_.nodes.insert(event.node);
    doubts_.about_others = true;
  }
  const auto repels = [](const AffinityTerm& term) {
    return term.repels && term.required() && term.topology_key != names::kHostname;
  };
  doubts_.about_all |= event.kind == kNamespace ||
                       (event.arrived != nullptr && std::ranges::any_of(event.arrived->spec().pod_affinity, repels));
}

bool Binder::Doubts::touch(const Assumption& assumption) const {
  return about_all || (about_others && assumption.depends_on_others) || nodes.contains(assumption.pod.cached.holds) ||
         (assumption.gang && gangs.contains(*assumption.gang));
}

void Binder::review() {
  devices_.review();
  const auto is_in_doubt = [this] { return doubts_.about_all || doubts_.about_others || !doubts_.gangs.empty(); };
  do {
    while (is_in_doubt()) {
      const Doubts doubts = std::exchange(doubts_, {});
      std::vector<AssumptionPtr> touched;
      for (const auto& [arrival, each] : assumptions_) {
        if (!each->is_accepted && !each->recalled_for && doubts.touch(*each)) touched.push_back(each);
      }
      for (const AssumptionPtr& each : touched) recall(each, "");
    }
    send_what_is_ready();
  } while (is_in_doubt());
}

void Binder::send_what_is_ready() {
  if (held_.empty()) return;
  absl::flat_hash_set<GangKey> unready_gangs;
  std::vector<AssumptionPtr> ready;
  for (const auto& [arrival, each] : held_) {
    auto [is_ready, objection] = devices_.advance(each->pod.cached);
    if (objection) return recall(AssumptionPtr(each), *objection);
    for (const VolumeChoice& claim : each->claims) {
      const auto [is_bound, refusal] = volumes_.progress(each->pod.cached, claim);
      if (!refusal.empty()) return recall(AssumptionPtr(each), "binding volumes: " + refusal);
      is_ready &= is_bound;
    }
    if (is_ready) ready.push_back(each);
    if (!is_ready && each->gang) unready_gangs.insert(*each->gang);
  }
  // A member that is being withdrawn was counted towards its gang's minimum.
  if (std::ranges::any_of(ready, [](const AssumptionPtr& each) { return each->gang.has_value(); })) {
    for (const auto& [arrival, each] : assumptions_) {
      if (each->recalled_for && each->gang) unready_gangs.insert(*each->gang);
    }
  }
  std::ranges::sort(ready, {}, &Assumption::number);
  for (const AssumptionPtr& each : ready) {
    if (!each->gang || !unready_gangs.contains(*each->gang)) send(each);
  }
}

void Binder::send(const AssumptionPtr& assumption) {
  held_.erase(assumption->pod.arrival);
  assumption->timer = {};
  const auto make = [this, weak = std::weak_ptr(assumption)]() -> std::optional<kube::Request> {
    const AssumptionPtr alive = weak.lock();
    if (!alive || alive->recalled_for) return std::nullopt;
    if (alive->pod.attempts == 1 && alive->failures == 0)
      metrics_.first_binding_sent(loop_.now() - alive->pod.received);
    alive->is_in_flight = true;
    alive->sent = loop_.now();
    return binding_for(alive->pod.cached, alive->pod.flavors, extender_for(alive->pod.pod()));
  };
  const auto answered = [this, weak = std::weak_ptr(assumption)](const kube::Reply& reply) {
    if (weak.expired()) return false;
    const bool again = take_reply(weak.lock(), reply);
    if (!reply.ok() || weak.expired()) review();
    return again;
  };
  writer_.push(Writer::kDecisions, {make, answered});
}

std::optional<Time> Binder::failing_since() {
  return failures_.since(has_unfinished(), loop_.now() - config_.live.longest_backoff - 5s);
}

bool Binder::take_reply(const AssumptionPtr& assumption, kube::Reply reply) {
  if (extender_for(assumption->pod.pod()) != nullptr) reply = with_extenders_error(std::move(reply));
  assumption->is_in_flight = false;
  failures_.note(reply, assumption->sent, loop_.now());
  // Every conflict reads alike, and one may mean that an earlier try landed.
  assumption->may_land |= reply.ok() || reply.is_in_doubt() || reply.is_outdated();
  assumption->is_accepted = reply.ok();
  if (reply.ok()) {
    await_watch(assumption, 30s);
    return false;
  }
  const std::string error = "binding rejected: " + reply.describe();
  spdlog::debug("{}: {}", printable(assumption->pod.pod().full_name()), error);
  if (reply.status != kube::Reply::kTooManyRequests) ++assumption->failures;
  if (reply.is_outdated()) {
    assumption->last_error = error;
    await_watch(assumption, 5s);
    return false;
  }
  if (may_pass_later(reply) && !assumption->recalled_for && assumption->failures < kMostFailures) return true;
  recall(assumption, assumption->recalled_for.value_or(error));
  return false;
}

void Binder::recall(const Pending& pod) {
  const AssumptionPtr* found = find_in(assumptions_, pod.arrival);
  if (found != nullptr && !(*found)->recalled_for) recall(AssumptionPtr(*found), "");
}

void Binder::recall(const AssumptionPtr& assumption, const std::string& error) {
  assumption->recalled_for = error;
  if (assumption->is_in_flight || assumption->awaits_watch) return;
  assumption->may_land ? withdraw(assumption) : hand_back(*assumption);
}

void Binder::await_watch(const AssumptionPtr& assumption, Duration patience) {
  assumption->awaits_watch = true;
  assumption->timer = loop_.after(patience, [this, weak = std::weak_ptr(assumption)] {
    const AssumptionPtr alive = weak.lock();
    callbacks_.suspect_watch();
    if (!alive->recalled_for) alive->recalled_for = alive->last_error;
    alive->is_accepted = false;
    withdraw(alive);
  });
}

void Binder::withdraw(const AssumptionPtr& assumption) {
  assumption->awaits_watch = true;
  const auto make = [this, weak = std::weak_ptr(assumption)]() -> std::optional<kube::Request> {
    const AssumptionPtr alive = weak.lock();
    if (!alive) return std::nullopt;
    const CachedPod& pod = alive->pod.cached;
    // Naming the version makes the patch a change, whatever the pod shows.
    const std::string message =
        fmt::format("the binding of version {} to node {} was withdrawn", pod.version, pod.holds.text());
    return condition_patch(pod, {"SchedulerError", message, pod.pod.nominated}, loop_.date());
  };
  const auto answered = [this, weak = std::weak_ptr(assumption)](const kube::Reply& reply) {
    const AssumptionPtr alive = weak.lock();
    if (!alive) return false;
    if (!reply.ok() && !reply.is_outdated()) {
      // Its node cannot be freed any other way, so even a refusal is tried again.
      if (!reply.is_worth_retrying())
        spdlog::warn("cannot withdraw the binding of {}: {}", printable(alive->pod.pod().full_name()),
                     printable(reply.describe()));
      return true;
    }
    await_watch(alive, 30s);
    return false;
  };
  writer_.push(Writer::kDecisions, {make, answered});
}

void Binder::pod_changed(Pending& pod, bool is_redefined) {
  const AssumptionPtr* found = find_in(assumptions_, pod.arrival);
  if (found == nullptr) return;
  const AssumptionPtr old = *found;
  // An extender's Binding names no version, and it may well annotate the pod first.
  if (extender_for(pod.pod()) != nullptr && (old->is_in_flight || old->is_accepted)) return;
  if (is_redefined || old->recalled_for) return hand_back(*old);
  if (!old->is_in_flight && !old->may_land) return;
  if (old->failures >= kMostFailures) {
    old->recalled_for = "binding rejected: the pod keeps changing";
    return hand_back(*old);
  }
  // What was sent can no longer land, but the decision stands.
  hold(
      std::make_shared<Assumption>(Assumption{pod, old->claims, old->gang, old->depends_on_others, old->failures + 1}));
}

void Binder::hand_back(const Assumption& assumption) {
  Pending& pod = assumption.pod;
  const std::string error = assumption.recalled_for.value_or("");
  end(pod, {});
  cache_.forget(pod.cached);
  metrics_.decision_recalled();
  callbacks_.hand_back(pod, error);
}

void Binder::pod_ended(const Pending& pod, Symbol node) {
  if (!node.empty() && node == pod.cached.holds) failures_.end();
  if (assumptions_.contains(pod.arrival)) end(pod, node);
}

void Binder::end(const Pending& pod, Symbol node) {
  const bool as_decided = !node.empty() && node == pod.cached.holds;
  const std::optional<GangKey> gang = assumptions_.at(pod.arrival)->gang;
  devices_.end(pod.cached, !node.empty());
  held_.erase(pod.arrival);
  assumptions_.erase(pod.arrival);
  if (as_decided) return;
  // Later decisions counted on it.
  doubts_.about_others = true;
  if (gang) doubts_.gangs.insert(*gang);
}

}  // namespace berth::live
