#pragma once

#include <absl/time/clock.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <vector>

#include "host/http/transfer.h"
#include "host/kube/credentials.h"
#include "host/kube/loop.h"

namespace berth::kube {

/// The real loop: libcurl's multiplexer with timers. Each has connections of its own.
///
/// A balancer may keep a connection open after its server has hung. So once a request times out, no later one, from any
/// reactor with this Connection, goes into a connection that was open then.
class Reactor final : public Loop {
 public:
  explicit Reactor(Connection connection);
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  ~Reactor();

  /// Until stop(). What a callback throws comes out here.
  void run();
  /// From any thread.
  void stop();

  Time now() const override { return std::chrono::steady_clock::now(); }
  absl::Time date() const override { return absl::Now(); }
  double random() override { return std::uniform_real_distribution()(random_); }
  void post(Task task) override;
  CancelHandle after(Duration delay, Task task) override;
  CancelHandle send(Request request, OnReply on_reply) override;

 private:
  /// Its connections close when the last call that uses them has ended.
  using ConnectionPool = std::shared_ptr<CURLSH>;

  struct Call {
    ConnectionPool pool;
    std::unique_ptr<Transfer> transfer;
    std::shared_ptr<const Identity> identity;  ///< Null for a server other than the API server.
    std::function<void(std::string_view)> on_bytes;
    OnReply on_reply;
  };

  void cancel(std::uint64_t id) override;
  std::unique_ptr<Transfer> transfer_to_server();
  void run_tasks();
  void deliver_bytes();
  void deliver_replies();
  void finish(std::uint64_t id, CURLcode result);
  void wait();

  Connection connection_;
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::mt19937_64 random_{std::random_device{}()};
  std::uint64_t last_id_ = 0;

  std::map<std::uint64_t, Call> calls_;
  std::shared_ptr<const Identity> identity_;
  ConnectionPool pool_;
  std::uint64_t timeouts_before_pool_ = 0;
  std::vector<std::unique_ptr<Transfer>> idle_;  ///< Set up for identity_ and pool_.
  bool has_new_calls_ = false;

  std::map<std::pair<Time, std::uint64_t>, Task> timers_;
  std::map<std::uint64_t, Time> due_;

  std::mutex mutex_;
  std::vector<Task> posted_;
  std::atomic<bool> is_stopped_ = false;
};

}  // namespace berth::kube
