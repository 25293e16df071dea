// The clock and the API server, as one thread sees them. Tests put a simulation behind this.
#pragma once

#include <absl/time/time.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "host/base/endpoint.h"

namespace berth::kube {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock::time_point;
using Duration = Time::duration;
using Task = std::function<void()>;

inline double in_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

inline constexpr std::string_view kMergePatch = "application/merge-patch+json";
/// Unlike a plain merge patch, it leaves a pod's other conditions alone.
inline constexpr std::string_view kStrategicPatch = "application/strategic-merge-patch+json";

struct Request {
  const char* method = "GET";
  std::string path;
  std::string body;
  std::string_view content_type = "application/json";
  Duration timeout = 20s;  ///< With on_bytes, it is for the silence between them.
  /// A server other than the API server. It is sent no credentials.
  const Endpoint* elsewhere = nullptr;
  /// If set, takes the body of a 200 reply as it comes.
  std::function<void(std::string_view)> on_bytes;
  std::string_view accept = "application/json";
};

struct Reply {
  enum Status : std::uint16_t {
    kNone = 0,
    kUnauthorized = 401,
    kForbidden = 403,
    kNotFound = 404,
    kConflict = 409,
    kGone = 410,
    kInvalid = 422,
    kTooManyRequests = 429,
  };

  int status = kNone;
  std::string body;  ///< With kNone, what went wrong.
  Duration retry_after{};
  bool has_timed_out = false;
  bool was_cut_short = false;  ///< With kNone: the server had begun a successful reply.

  bool ok() const { return status / 100 == 2; }
  /// The request may have been applied, or may yet be.
  bool is_in_doubt() const { return status == kNone || status >= 500; }
  bool is_worth_retrying() const { return is_in_doubt() || status == kTooManyRequests || status == kUnauthorized; }
  /// The object is no longer as the request assumed, and the watch will say how it is.
  bool is_outdated() const { return status == kConflict || status == kNotFound; }
  /// One line that is safe to log.
  std::string describe() const;
};
using OnReply = std::function<void(Reply)>;

class Loop;

/// A timer or a request. Dropping it cancels it.
class [[nodiscard]] CancelHandle {
 public:
  CancelHandle() = default;
  CancelHandle(Loop& loop, std::uint64_t id) : loop_(&loop), id_(id) {}
  CancelHandle(CancelHandle&& other) noexcept : loop_(std::exchange(other.loop_, nullptr)), id_(other.id_) {}
  CancelHandle& operator=(CancelHandle&& other) noexcept;
  ~CancelHandle();

 private:
  Loop* loop_ = nullptr;
  std::uint64_t id_ = 0;
};

/// Callbacks run one at a time, on the loop's thread, and never inside the call that set them up.
class Loop {
 public:
  virtual Time now() const = 0;
  virtual absl::Time date() const = 0;
  /// From 0 to 1.
  virtual double random() = 0;

  /// The one call that other threads may make. Tasks run in order.
  virtual void post(Task task) = 0;
  virtual CancelHandle after(Duration delay, Task task) = 0;
  virtual CancelHandle send(Request request, OnReply on_reply) = 0;

  /// How long to wait after so many failures in a row: what the server asked, or a growing time, with jitter.
  Duration retry_delay(const Reply& reply, int failures);

 protected:
  ~Loop() = default;

 private:
  friend class CancelHandle;
  /// Does nothing to an errand that has ended.
  virtual void cancel(std::uint64_t id) = 0;
};

std::string escaped_for_url(const std::string& text);

/// With the six fraction digits that the API server insists on.
std::string micro_time(absl::Time date);
std::string whole_second_time(absl::Time date);

}  // namespace berth::kube
