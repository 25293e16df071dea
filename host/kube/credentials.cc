#include "host/kube/credentials.h"

#include <absl/strings/ascii.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <stdexcept>

#include "host/manifest/parse/byte_source.h"

namespace berth::kube {

std::shared_ptr<const Identity> Credentials::current() {
  const std::scoped_lock lock(mutex_);
  const absl::Time now = absl::Now();
  const bool is_stale = !identity_ || is_refused_ || now >= identity_->expires;
  if (is_stale && !renewal_.valid() && now - fetched_ >= absl::Seconds(1)) {
    renewal_ = std::async(std::launch::async, fetch_);
    // A slow plugin must not hold up the Lease, while the last identity may still be accepted.
    identity_ ? static_cast<void>(renewal_.wait_for(std::chrono::seconds(1))) : renewal_.wait();
  }
  if (renewal_.valid() && renewal_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) take_renewal();
  if (!identity_) throw std::runtime_error("no credentials: " + failure_);
  return identity_;
}

void Credentials::take_renewal() {
  try {
    Identity fresh = renewal_.get();
    absl::StripAsciiWhitespace(&fresh.token);
    if (!std::ranges::all_of(fresh.token, absl::ascii_isgraph)) throw std::runtime_error("the token is not one word");
    identity_ = std::make_shared<const Identity>(std::move(fresh));
    is_refused_ = false;
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
  }
  fetched_ = absl::Now();
}

void Credentials::note_refused(const Identity& identity) {
  const std::scoped_lock lock(mutex_);
  is_refused_ |= &identity == identity_.get();
}

Identity read_token_file(const std::string& path) {
  return {.token = read_text(path), .expires = absl::Now() + kTokenFileLifetime};
}

}  // namespace berth::kube
