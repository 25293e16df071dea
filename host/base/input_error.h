#pragma once

#include <stdexcept>

namespace berth {

/// The user's files or flags are at fault. The message has one problem on each line.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace berth
