#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace httplib {
class Server;
}

namespace berth {

/// Serves /healthz, /readyz and /metrics for as long as it lasts.
class ProbeServer {
 public:
  struct Answers {
    std::function<bool()> is_alive;
    std::function<bool()> is_ready;
    std::function<std::string()> metrics;
  };

  /// `address` is HOST:PORT. Throws InputError if it is not, and std::runtime_error if it is taken.
  ProbeServer(const std::string& address, const Answers& answers);
  ProbeServer(const ProbeServer&) = delete;
  ProbeServer& operator=(const ProbeServer&) = delete;
  ~ProbeServer();

 private:
  std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace berth
