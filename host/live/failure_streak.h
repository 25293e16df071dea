#pragma once

#include <optional>

#include "host/kube/loop.h"

namespace berth::live {

/// Whether a write may yet succeed as it is. An API server that has just started lacks its roles for a moment, and
/// admission words its 403 otherwise.
inline bool may_pass_later(const kube::Reply& reply) {
  return reply.is_worth_retrying() || (reply.status == kube::Reply::kForbidden &&
                                       reply.body.find("cannot create resource \\\"pods") != std::string::npos);
}

/// Since when some kind of request has only failed, for causes that are not about one object.
class FailureStreak {
 public:
  void note(const kube::Reply& reply, kube::Time sent, kube::Time now) {
    // Another leader would meet the same broken webhook.
    if (!may_pass_later(reply) || reply.body.find("failed calling webhook") != std::string::npos) return end();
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
