#pragma once

#include <deque>
#include <functional>

#include "host/kube/reflector.h"
#include "host/live/queue_options.h"
#include "host/live/watch_events.h"
#include "host/manifest/decode/object_fields.h"

namespace berth::live {

/// Watches every kind that the solver uses, and decodes it on the watching thread.
class Informers {
 public:
  Informers(kube::Loop& loop, Keep keep, const QueueOptions& queues, std::function<void(WatchEvents)> deliver);

  void start();
  /// From any thread. Of the kinds that berth cannot do without, the one that has been silent for longest.
  Time last_heard() const;
  /// And their claims.
  void relist_pods();

 private:
  struct Informer final : kube::Reflector::Listener {
    Informer(Informers& owner, const kube::Resource& of)
        : informers(owner), events{&of}, reflector(owner.loop_, of, *this), resource(of) {}

    void list_begins() override;
    void object(const Field& object, std::string_view api_version, bool is_deleted) override;
    void list_ends() override;
    void changes_end() override;
    void failed(const kube::Reply& reply) override;
    void is_unavailable(const kube::Reply& reply) override;
    void decode(const ObjectFields& object, Change& change) const;

    Informers& informers;
    WatchEvents events;
    kube::Reflector reflector;
    const kube::Resource& resource;
    bool has_warned = false;
  };

  void tidy();

  kube::Loop& loop_;
  Keep keep_;
  bool spares_admitted_;
  std::function<void(WatchEvents)> deliver_;
  PodPools pools_;
  Pool<PodSpec>::Door specs_{pools_.specs};
  Pool<PodTemplate>::Door templates_{pools_.templates};
  std::deque<Informer> informers_;
  std::string last_failure_;
  std::size_t objects_until_tidying_ = 0;
};

}  // namespace berth::live
