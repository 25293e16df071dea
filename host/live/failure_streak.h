#pragma once

#include <optional>

#include "host/kube/loop.h"

namespace berth::live {

/// Since when some kind of request has only failed, for causes that are not about one object.
class FailureStreak {
 public:
  void note(const kube::Reply& reply, kube::Time sent, kube::Time now) {
    // Admission answers 403 too, in other words.
    const bool lacks_right = reply.status == kube::Reply::kForbidden &&
                             reply.body.find("cannot create resource \\\"pods") != std::string::npos;
    if (!reply.is_worth_retrying() && !lacks_right) return end();
    since_ = since_.value_or(sent);
    last_ = now;
  }
  void end() { since_.reset(); }

  /// A streak also ends if nothing is left to try, and none has failed since `lately`.
  std::optional<kube::Time> since(bool is_trying, kube::Time lately) {
    if (!is_trying && last_ < lately) end();
    return since_;
  }

 private:
  std::optional<kube::Time> since_;
  kube::Time last_;
};

}  // namespace berth::live
