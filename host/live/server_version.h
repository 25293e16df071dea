#pragma once

#include <climits>

#include "host/kube/loop.h"

namespace berth::live {

/// Asks the API server which release it is, and asks again until there is an answer.
class VersionQuery {
 public:
  /// `answered` is told the minor release, or 0 if the server will not say.
  VersionQuery(kube::Loop& loop, std::function<void(std::int32_t)> answered)
      : loop_(loop), answered_(std::move(answered)) {}

  void ask(int most_retries = INT_MAX);

 private:
  kube::Loop& loop_;
  std::function<void(std::int32_t)> answered_;
  kube::CancelHandle handle_;
  int failures_ = 0;
};

}  // namespace berth::live
