#include "host/live/informers.h"

#include <spdlog/spdlog.h>

#include "host/base/text.h"
#include "host/live/resources.h"
#include "host/manifest/decode/decode_object.h"

namespace berth::live {
namespace {

ScheduledCondition decode_scheduled_condition(const Field& status) {
  ScheduledCondition scheduled{.nominated = status["nominatedNodeName"].symbol()};
  status["conditions"].for_each([&](const Field& condition) {
    if (condition["type"].text() != "PodScheduled" || condition["status"].text() != "False") return;
    scheduled.reason = condition["reason"].symbol();
    scheduled.message = condition["message"].text();
  });
  return scheduled;
}

PodObject outline_of_pod(const ObjectKey& key, const Field& spec) {
  auto outline = std::make_shared<const PodSpec>(PodSpec{.scheduler_name = spec["schedulerName"].symbol()});
  return {{key.name, std::make_shared<const PodTemplate>(PodTemplate{.name_space = key.name_space, .spec = outline}),
           spec["nodeName"].symbol()}};
}

}  // namespace

Informers::Informers(kube::Loop& loop, Keep keep, std::function<void(WatchEvents)> deliver)
    : loop_(loop), keep_(keep), deliver_(std::move(deliver)) {
  for (const kube::Resource* resource : resources::kWatched) informers_.emplace_back(*this, *resource);
}

void Informers::start() {
  for (Informer& informer : informers_) informer.reflector.list();
  tidy();
}

void Informers::tidy() {
  pools_.templates.drop_unused();
  pools_.specs.drop_unused();
  tidying_ = loop_.after(1min, [this] { tidy(); });
}

void Informers::Informer::list_begins() {
  events.changes.clear();
  events.listed = informers.loop_.now();
}

void Informers::Informer::object(const Field& object, std::string_view api_version, bool is_deleted) {
  if (events.changes.empty()) events.received = informers.loop_.now();
  const Field metadata = object["metadata"];
  Change& change = events.changes.emplace_back(
      Change{{metadata["namespace"].symbol(), std::string(metadata["name"].required_text())},
             std::string(metadata["uid"].text()),
             std::string(metadata["resourceVersion"].text()),
             metadata["generation"].integer(0, INT64_MAX)});
  if (is_deleted) return;

  const bool is_pod = events.resource == &resources::kPods;
  const Field spec = object["spec"];
  if (is_pod && spec["nodeName"].text().empty()) change.condition = decode_scheduled_condition(object["status"]);
  const std::string list_kind = std::string(events.resource->kind) + "List";
  try {
    change.object = decode_object(
        object, {{}, {}, informers.keep_, informers.specs_, informers.templates_, api_version, list_kind});
  } catch (const FieldError& error) {
    change.problem = error.what();
    if (is_pod) change.object = outline_of_pod(change.key, spec);
  }
}

void Informers::Informer::list_ends() {
  events.received = informers.loop_.now();
  informers.last_failure_.clear();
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

}  // namespace berth::live
