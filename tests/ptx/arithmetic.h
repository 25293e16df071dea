#pragma once

#include <string_view>

#include "tests/ptx/lanes.h"

namespace berth::ptx {

/// An instruction in which no lane sees another, by its whole opcode. Null if it is not known.
Operation find_arithmetic(std::string_view opcode);

}  // namespace berth::ptx
