#include "host/kube/loop.h"

#include <curl/curl.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>

#include "host/base/text.h"

namespace berth::kube {

std::string Reply::describe() const {
  constexpr std::size_t kLongest = 500;
  if (status == kNone) return printable(body);
  // An error's body is not always a Status.
  simdjson::dom::parser parser;
  std::string_view message;
  if (parser.parse(body)["message"].get(message) != simdjson::SUCCESS) {
    message = std::string_view(body).substr(0, body.find('\n'));
  }
  return fmt::format("status {}: {}", status, printable(cut_to(message, kLongest)));
}

CancelHandle& CancelHandle::operator=(CancelHandle&& other) noexcept {
  CancelHandle old(std::move(*this));
  loop_ = std::exchange(other.loop_, nullptr);
  id_ = other.id_;
  return *this;
}

CancelHandle::~CancelHandle() {
  if (loop_ != nullptr) loop_->cancel(id_);
}

Duration Loop::retry_delay(const Reply& reply, int failures) {
  constexpr int kMostDoublings = 5;
  const Duration growing = 200ms * (1 << std::clamp(failures - 1, 0, kMostDoublings));
  const Duration least = reply.retry_after > 0s ? std::min<Duration>(reply.retry_after, 1min) : growing;
  return std::chrono::duration_cast<Duration>(least * (1 + random() / 2));
}

std::string escaped_for_url(const std::string& text) {
  return std::unique_ptr<char, decltype(&curl_free)>(curl_easy_escape(nullptr, text.c_str(), 0), curl_free).get();
}

std::string whole_second_time(absl::Time date) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", date, absl::UTCTimeZone());
}

std::string micro_time(absl::Time date) { return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", date, absl::UTCTimeZone()); }

}  // namespace berth::kube
