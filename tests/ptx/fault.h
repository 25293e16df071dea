#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace berth::ptx {

/// Something that a GPU would refuse or get wrong, or that the interpreter does not know.
class Fault : public std::runtime_error {
 public:
  template <class... Values>
  explicit Fault(fmt::format_string<Values...> format, Values&&... values)
      : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

/// A fault ends the process with this status. Were it a CUDA error, the CPU could take over and the test pass.
inline constexpr int kFaultStatus = 70;

}  // namespace berth::ptx
