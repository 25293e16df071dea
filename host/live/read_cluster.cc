#include "host/live/read_cluster.h"

#include <fmt/format.h>

#include <deque>

#include "host/base/problems.h"
#include "host/kube/reactor.h"
#include "host/live/resources.h"
#include "host/live/server_version.h"
#include "host/manifest/decode/decode_object.h"

namespace berth::live {
namespace {

struct Reading {
  kube::Reactor reactor;
  Symbol server;
  Keep keep;
  PodPools pools;
  Pool<PodSpec>::Door specs{pools.specs};
  Pool<PodTemplate>::Door templates{pools.templates};
  Problems problems;
  std::size_t unfinished = 0;
};

class OneList final : kube::Reflector::Listener {
 public:
  OneList(Reading& reading, const kube::Resource& resource)
      : reading_(reading), resource_(resource), reflector_(reading.reactor, resource, *this) {
    ++reading.unfinished;
    reflector_.list();
  }

  std::vector<Object> objects;

 private:
  void list_begins() override { objects.clear(); }

  void object(const Field& object, std::string_view api_version, bool /*is_deleted*/) override {
    const std::string list_kind = std::string(resource_.kind) + "List";
    const DecodeContext context{{reading_.server},  {},          reading_.keep, reading_.specs,
                                reading_.templates, api_version, list_kind};
    try {
      if (std::optional<Object> decoded = decode_object(object, context)) objects.push_back(std::move(*decoded));
    } catch (const FieldError& error) {
      reading_.problems.add(
          fmt::format("{}: {}: {}", reading_.server.text(), describe_object(object, context), error.what()));
    }
  }

  void list_ends() override {
    reflector_.stop();
    if (--reading_.unfinished == 0) reading_.reactor.stop();
  }

  void changes_end() override {}

  /// The server says "forbidden" even for a kind that it does not have.
  void is_unavailable(const kube::Reply& reply) override {
    objects.emplace_back(
        Remark{resources::describe_unavailable(resource_, reply), reply.status == kube::Reply::kForbidden});
    list_ends();
  }

  void failed(const kube::Reply& reply) override {
    const int patience = reply.status == kube::Reply::kTooManyRequests ? 10 : reply.is_worth_retrying() ? 2 : 0;
    if (++failures_ <= patience) return;
    throw std::runtime_error(
        fmt::format("{}: cannot list {}: {}", reading_.server.text(), resource_.plural, reply.describe()));
  }

  Reading& reading_;
  const kube::Resource& resource_;
  kube::Reflector reflector_;
  int failures_ = 0;
};

}  // namespace

std::vector<Object> read_cluster(const kube::Connection& connection, Keep keep) {
  Reading reading{kube::Reactor(connection), Symbol(connection.server.public_url()), keep};
  std::deque<OneList> lists;
  for (const kube::Resource* resource : resources::watched(true)) lists.emplace_back(reading, *resource);
  for (const kube::Resource& resource : resources::kOfflineOnly) lists.emplace_back(reading, resource);
  std::vector<Object> objects;
  ++reading.unfinished;
  VersionQuery version(reading.reactor, [&](std::int32_t minor) {
    objects.emplace_back(ServerVersion{minor});
    if (--reading.unfinished == 0) reading.reactor.stop();
  });
  version.ask(2);
  reading.reactor.run();
  reading.problems.throw_if_any();

  for (OneList& list : lists) std::ranges::move(std::exchange(list.objects, {}), std::back_inserter(objects));
  return objects;
}

}  // namespace berth::live
