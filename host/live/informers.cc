#include "host/live/informers.h"

#include <spdlog/spdlog.h>

#include "host/base/text.h"
#include "host/live/outlines.h"
#include "host/live/resources.h"
#include "host/manifest/decode/decode_object.h"

namespace berth::live {
namespace {

ScheduledCondition decode_scheduled_condition(const Field& status) {
  ScheduledCondition scheduled{.nominated = keep_for_good(status["nominatedNodeName"].symbol())};
  status["conditions"].for_each([&](const Field& condition) {
    if (condition["type"].text() != "PodScheduled" || condition["status"].text() != "False") return;
    scheduled.reason = condition["reason"].text();
    scheduled.message = condition["message"].text();
  });
  return scheduled;
}

GangStatus decode_gang_status(const Field& status) {
  const std::string_view phase = status["phase"].text();
  return {std::string(phase), (!phase.empty() && phase != "Pending") || status["conditions"].size() > 0};
}

/// As a victim, it counts as having the highest priority that users can give.
void spare_if_admitted(const ObjectFields& object, Pod& pod) {
  constexpr std::int32_t kHighestUserPriority = 1'000'000'000;
  const Field annotations = object.metadata["annotations"];
  if (!pod.holds_node() || !annotations["kueue.x-k8s.io/workload"]) return;
  PodTemplate spared = *pod.pod_template;
  spared.priority = std::max(spared.priority, kHighestUserPriority);
  pod.pod_template = object.context.templates.share(std::move(spared));
}

}  // namespace

Informers::Informers(kube::Loop& loop, Keep keep, const QueueOptions& queues, std::function<void(WatchEvents)> deliver)
    : loop_(loop), keep_(keep), spares_admitted_(queues.spares_admitted), deliver_(std::move(deliver)) {
  for (const kube::Resource* resource : resources::watched(queues.admits)) informers_.emplace_back(*this, *resource);
}

void Informers::start() {
  for (Informer& informer : informers_) informer.reflector.list();
}

void Informers::relist_pods() {
  for (Informer& each : informers_) {
    if (&each.resource == &resources::kPods || &each.resource == &resources::kResourceClaims) each.reflector.list();
  }
}

Time Informers::last_heard() const {
  Time oldest = Time::max();
  for (const Informer& each : informers_) {
    if (!each.resource.is_optional) oldest = std::min(oldest, each.reflector.last_heard());
  }
  return oldest;
}

/// By count and not by time, so that memory does not depend on how fast pods come and go.
void Informers::tidy() {
  constexpr std::size_t kFewest = 2000;
  if (objects_until_tidying_-- > 0) return;
  objects_until_tidying_ = kFewest + pools_.templates.drop_unused();
  pools_.specs.drop_unused();
}

void Informers::Informer::list_begins() {
  events.changes.clear();
  events.listed = informers.loop_.now();
}

void Informers::Informer::object(const Field& object, std::string_view api_version, bool is_deleted) {
  if (events.changes.empty()) events.received = informers.loop_.now();
  informers.tidy();
  const Field metadata = object["metadata"];
  Change& change = events.changes.emplace_back(Change{{{}, std::string(metadata["name"].required_text())},
                                                      std::string(metadata["uid"].text()),
                                                      std::string(metadata["resourceVersion"].text()),
                                                      metadata["generation"].integer(0, INT64_MAX)});
  const SymbolLease::Scope scope(change.symbols);
  change.key.name_space = keep_for_good(metadata["namespace"].symbol());
  if (is_deleted) return;
  const std::string list_kind = std::string(resource.kind) + "List";
  const DecodeContext context{{}, {}, informers.keep_, informers.specs_, informers.templates_, api_version, list_kind};
  const ObjectFields fields(object, context);
  try {
    decode(fields, change);
  } catch (const FieldError& error) {
    change.problem = error.what();
    change.object = outline_of(fields, resource);
  }
}

void Informers::Informer::decode(const ObjectFields& object, Change& change) const {
  if (&resource == &resources::kPods) {
    if (object.spec["nodeName"].text().empty()) change.condition = decode_scheduled_condition(object.status);
    if (object.status["phase"].text() == "Succeeded" && decode_gang_name(object.metadata, object.spec).empty()) return;
  }
  if (&resource == &resources::kNodes) keep_for_good(object.name());
  if (&resource == &resources::kVolcanoGangs) change.gang_status = decode_gang_status(object.status);
  change.object = decode_object(object.root, object.context);
  if (&resource == &resources::kPods && informers.spares_admitted_)
    spare_if_admitted(object, std::get<PodObject>(*change.object).pod);
}

void Informers::Informer::list_ends() {
  events.received = informers.loop_.now();
  informers.last_failure_.clear();
  has_warned = false;
  informers.deliver_(std::exchange(events, {events.resource}));
}

void Informers::Informer::changes_end() {
  if (!events.changes.empty()) informers.deliver_(std::exchange(events, {events.resource}));
}

void Informers::Informer::failed(const kube::Reply& reply) {
  // When the server is down, every kind fails alike.
  const std::string why = reply.describe();
  const bool is_repeat = std::exchange(informers.last_failure_, why) == why;
  spdlog::log(is_repeat ? spdlog::level::debug : spdlog::level::warn, "cannot read {}, and will try again: {}",
              events.resource->plural, why);
}

void Informers::Informer::is_unavailable(const kube::Reply& reply) {
  if (!std::exchange(has_warned, true))
    spdlog::warn("{}, so pods that need one will wait", resources::describe_unavailable(resource, reply));
  events = {&resource};
  informers.deliver_({.resource = &resource, .is_unavailable = true});
}

}  // namespace berth::live
