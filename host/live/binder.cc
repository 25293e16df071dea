#include "host/live/binder.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/live/reporter.h"
#include "host/model/text.h"

namespace berth::live {
namespace {

constexpr int kMostFailures = 5;

/// Whether a pod on another node can make this one's node wrong.
bool depends_on_others(const PodSpec& spec, const Profile& profile) {
  return std::ranges::any_of(spec.pod_affinity, &AffinityTerm::required) ||
         std::ranges::any_of(spec.spread.empty() ? profile.default_spread : spec.spread, &SpreadConstraint::hard) ||
         !spec.volumes.empty();
}

/// An extender refuses inside a 200. Go matches keys without regard to case.
kube::Reply with_extenders_error(kube::Reply reply) {
  simdjson::dom::parser parser;
  simdjson::dom::object result;
  if (!reply.ok()) return reply;
  if (parser.parse(reply.body).get(result) != simdjson::SUCCESS)
    return {.body = "the extender's reply is not a JSON object"};
  std::string_view error;
  if (result.at_key_case_insensitive("error").get(error) != simdjson::SUCCESS || error.empty()) return reply;
  return {kube::Reply::kInvalid, std::string(error)};
}

}  // namespace

Binder::Binder(kube::Loop& loop, Cache& cache, Writer& writer, Metrics& metrics, const SchedulerConfig& config,
               Callbacks callbacks)
    : loop_(loop),
      cache_(cache),
      writer_(writer),
      metrics_(metrics),
      config_(config),
      callbacks_(std::move(callbacks)),
      volumes_(cache, writer, [this] { review(); }) {}

const Extender* Binder::extender_for(const Pod& pod) const {
  return config_.live.binder && config_.live.binder->manages(pod.spec()) ? &*config_.live.binder : nullptr;
}

void Binder::bind(Pending& pod, std::vector<ClaimChoice> claims) {
  for (const ClaimChoice& claim : claims) volumes_.promise(claim, pod.cached.holds);
  const PodSpec& spec = pod.pod().spec();
  hold(std::make_shared<Assumption>(
      Assumption{pod, std::move(claims), depends_on_others(spec, config_.profile_of(spec))}));
}

void Binder::hold(const AssumptionPtr& assumption) {
  assumptions_[assumption->pod.arrival] = held_[assumption->pod.arrival] = assumption;
  assumption->timer = loop_.after(10min, [this, weak = std::weak_ptr(assumption)] {
    recall(weak.lock(), "binding volumes: timed out");
    review();
  });
}

void Binder::shifted(const Shift& shift) {
  using enum Shift::Kind;
  if (shift.kind == kNodeChanged || shift.kind == kNodeGone || shift.kind == kPodArrived) {
    doubts_.nodes.insert(shift.node);
    doubts_.about_others = true;
  }
  const auto repels = [](const AffinityTerm& term) {
    return term.repels && term.required() && term.topology_key != names::kHostname;
  };
  doubts_.about_all |= shift.kind == kNamespace ||
                       (shift.arrived != nullptr && std::ranges::any_of(shift.arrived->spec().pod_affinity, repels));
}

bool Binder::Doubts::touch(const Assumption& assumption) const {
  return about_all || (about_others && assumption.depends_on_others) || nodes.contains(assumption.pod.cached.holds) ||
         (!gangs.empty() && gangs.contains(gang_key(assumption.pod.pod())));
}

void Binder::review() {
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
    bool is_ready = true;
    for (const ClaimChoice& claim : each->claims) {
      const auto [is_bound, refusal] = volumes_.progress(claim, each->pod.cached.holds);
      if (!refusal.empty()) return recall(AssumptionPtr(each), "binding volumes: " + refusal);
      is_ready &= is_bound;
    }
    is_ready ? ready.push_back(each) : static_cast<void>(unready_gangs.insert(gang_key(each->pod.pod())));
  }
  // A member that is being withdrawn was counted towards its gang's minimum.
  if (std::ranges::any_of(ready, [](const AssumptionPtr& each) { return !each->pod.pod().from->gang.empty(); })) {
    for (const auto& [arrival, each] : assumptions_) {
      if (each->recalled_for) unready_gangs.insert(gang_key(each->pod.pod()));
    }
  }
  for (const AssumptionPtr& each : ready) {
    if (each->pod.pod().from->gang.empty() || !unready_gangs.contains(gang_key(each->pod.pod()))) send(each);
  }
}

kube::Request Binder::binding_for(const CachedPod& pod) const {
  const std::string name = json_string(pod.pod.name);
  const std::string node = json_string(pod.holds.text());
  if (const Extender* extender = extender_for(pod.pod)) {
    return {.method = "POST",
            .path = "/" + extender->bind_verb,
            .body = fmt::format(R"({{"PodName":{},"PodNamespace":{},"PodUID":{},"Node":{}}})", name,
                                json_string(pod.pod.from->name_space.text()), json_string(pod.uid), node),
            .timeout = extender->timeout,
            .elsewhere = &extender->server};
  }
  return {"POST", pod.path() + "/binding",
          fmt::format(R"({{"apiVersion":"v1","kind":"Binding","metadata":{{"name":{},"uid":{},"resourceVersion":{}}},)"
                      R"("target":{{"kind":"Node","name":{}}}}})",
                      name, json_string(pod.uid), json_string(pod.version), node)};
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
    return binding_for(alive->pod.cached);
  };
  const auto answered = [this, weak = std::weak_ptr(assumption)](const kube::Reply& reply) {
    if (weak.expired()) return false;
    const bool again = take_reply(weak.lock(), reply);
    if (!reply.ok() || weak.expired()) review();
    return again;
  };
  writer_.push(Writer::kDecisions, {make, answered});
}

bool Binder::take_reply(const AssumptionPtr& assumption, kube::Reply reply) {
  if (extender_for(assumption->pod.pod()) != nullptr) reply = with_extenders_error(std::move(reply));
  assumption->is_in_flight = false;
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
  if (reply.is_worth_retrying() && !assumption->recalled_for && assumption->failures < kMostFailures) return true;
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
    return standing_patch(pod, {Symbol("SchedulerError"), message, pod.pod.nominated}, loop_.date());
  };
  const auto answered = [this, weak = std::weak_ptr(assumption)](const kube::Reply& reply) {
    const AssumptionPtr alive = weak.lock();
    if (!alive) return false;
    if (!reply.ok() && !reply.is_outdated()) return true;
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
  hold(std::make_shared<Assumption>(Assumption{pod, old->claims, old->depends_on_others, old->failures + 1}));
}

void Binder::hand_back(const Assumption& assumption) {
  Pending& pod = assumption.pod;
  const std::string error = assumption.recalled_for.value_or("");
  end(pod, false);
  cache_.forget(pod.cached);
  metrics_.decision_recalled();
  callbacks_.hand_back(pod, error);
}

void Binder::pod_ended(const Pending& pod, Symbol node) {
  if (has(pod)) end(pod, node == pod.cached.holds);
}

void Binder::end(const Pending& pod, bool as_decided) {
  held_.erase(pod.arrival);
  assumptions_.erase(pod.arrival);
  if (as_decided) return;
  // Later decisions counted on it.
  doubts_.about_others = true;
  if (!pod.pod().from->gang.empty()) doubts_.gangs.insert(gang_key(pod.pod()));
}

}  // namespace berth::live
