#pragma once

#include <absl/time/time.h>

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <string>

#include "host/base/endpoint.h"

namespace berth::kube {

/// Proof of who is asking. No part of it may reach a log.
struct Identity {
  std::string token;
  Pem certificate;
  Pem key;
  absl::Time expires = absl::InfiniteFuture();
};

/// An identity that is fetched again when it expires or is refused. Any thread may use it.
class Credentials {
 public:
  /// `fetch` throws std::runtime_error.
  explicit Credentials(std::function<Identity()> fetch) : fetch_(std::move(fetch)) {}

  /// The same pointer, for as long as it holds. Throws std::runtime_error if there is none.
  std::shared_ptr<const Identity> current();
  void note_refused(const Identity& identity);

 private:
  void take_renewal();

  std::function<Identity()> fetch_;
  std::mutex mutex_;
  std::shared_ptr<const Identity> identity_;
  bool is_refused_ = false;
  absl::Time fetched_ = absl::InfinitePast();
  std::string failure_;
  std::future<Identity> renewal_;
};

inline constexpr absl::Duration kTokenFileLifetime = absl::Minutes(1);

/// The token in a file that is rotated in place. Throws InputError.
Identity read_token_file(const std::string& path);

struct Connection {
  Endpoint server;
  std::shared_ptr<Credentials> credentials;
  std::string name_space;  ///< The context's. Empty if it names none.
  /// Shared by its copies: see Reactor.
  std::shared_ptr<std::atomic<std::uint64_t>> timeouts = std::make_shared<std::atomic<std::uint64_t>>();
};

}  // namespace berth::kube
