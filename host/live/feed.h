#pragma once

#include <deque>
#include <functional>

#include "host/kube/reflector.h"
#include "host/live/news.h"
#include "host/manifest/pool.h"

namespace berth::live {

/// Watches every kind that the solver uses, and decodes it on the watching thread.
class Feed {
 public:
  Feed(kube::Loop& loop, Keep keep, std::function<void(News)> deliver);

  void start();
  void relist_pods() { channels_.front().reflector.list(); }

 private:
  struct Channel final : kube::Reflector::Listener {
    Channel(Feed& owner, const kube::Resource& resource)
        : feed(owner), news{&resource}, reflector(owner.loop_, resource, *this) {}

    void list_begins() override;
    void object(const Field& object, std::string_view api_version, bool is_deleted) override;
    void list_ends() override;
    void changes_end() override;
    void failed(const kube::Reply& reply) override;

    Feed& feed;
    News news;
    kube::Reflector reflector;
  };

  void tidy();

  kube::Loop& loop_;
  Keep keep_;
  std::function<void(News)> deliver_;
  PodPools pools_;
  Pool<PodSpec>::Door specs_{pools_.specs};
  Pool<PodTemplate>::Door templates_{pools_.templates};
  std::deque<Channel> channels_;
  std::string last_failure_;
  kube::Errand tidying_;
};

}  // namespace berth::live
