#include "host/live/feed.h"

#include <spdlog/spdlog.h>

#include "host/live/resources.h"
#include "host/manifest/decode_object.h"
#include "host/model/text.h"

namespace berth::live {
namespace {

Standing decode_standing(const Field& status) {
  Standing standing{.nominated = status["nominatedNodeName"].symbol()};
  status["conditions"].for_each([&](const Field& condition) {
    if (condition["type"].text() != "PodScheduled" || condition["status"].text() != "False") return;
    standing.reason = condition["reason"].symbol();
    standing.message = condition["message"].text();
  });
  return standing;
}

PodObject outline_of_pod(const ObjectKey& key, const Field& spec) {
  auto outline = std::make_shared<const PodSpec>(PodSpec{.scheduler_name = spec["schedulerName"].symbol()});
  return {{key.name, std::make_shared<const PodTemplate>(PodTemplate{.name_space = key.name_space, .spec = outline}),
           spec["nodeName"].symbol()}};
}

}  // namespace

Feed::Feed(kube::Loop& loop, Keep keep, std::function<void(News)> deliver)
    : loop_(loop), keep_(keep), deliver_(std::move(deliver)) {
  for (const kube::Resource* resource : resources::kWatched) channels_.emplace_back(*this, *resource);
}

void Feed::start() {
  for (Channel& channel : channels_) channel.reflector.list();
  tidy();
}

void Feed::tidy() {
  pools_.templates.drop_unused();
  pools_.specs.drop_unused();
  tidying_ = loop_.after(1min, [this] { tidy(); });
}

void Feed::Channel::list_begins() {
  news.changes.clear();
  news.listed = feed.loop_.now();
}

void Feed::Channel::object(const Field& object, std::string_view api_version, bool is_deleted) {
  if (news.changes.empty()) news.received = feed.loop_.now();
  const Field metadata = object["metadata"];
  Change& change =
      news.changes.emplace_back(Change{{metadata["namespace"].symbol(), std::string(metadata["name"].required_text())},
                                       std::string(metadata["uid"].text()),
                                       std::string(metadata["resourceVersion"].text()),
                                       metadata["generation"].integer(0, INT64_MAX)});
  if (is_deleted) return;

  const bool is_pod = news.resource == &resources::kPods;
  const Field spec = object["spec"];
  if (is_pod && spec["nodeName"].text().empty()) change.standing = decode_standing(object["status"]);
  const std::string list_kind = std::string(news.resource->kind) + "List";
  try {
    change.object = decode_object(object, {{}, {}, feed.keep_, feed.specs_, feed.templates_, api_version, list_kind});
  } catch (const FieldError& error) {
    change.problem = error.what();
    if (is_pod) change.object = outline_of_pod(change.key, spec);
  }
}

void Feed::Channel::list_ends() {
  news.received = feed.loop_.now();
  feed.last_failure_.clear();
  feed.deliver_(std::exchange(news, {news.resource}));
}

void Feed::Channel::changes_end() {
  if (!news.changes.empty()) feed.deliver_(std::exchange(news, {news.resource}));
}

void Feed::Channel::failed(const kube::Reply& reply) {
  // When the server is down, every kind fails alike.
  const std::string why = reply.describe();
  const bool is_repeat = std::exchange(feed.last_failure_, why) == why;
  spdlog::log(is_repeat ? spdlog::level::debug : spdlog::level::warn, "cannot read {}, and will try again: {}",
              news.resource->plural, why);
}

}  // namespace berth::live
