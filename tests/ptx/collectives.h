#pragma once

#include <string_view>

#include "tests/ptx/lanes.h"

namespace berth::ptx {

/// An instruction in which the lanes of a warp exchange values, by its whole opcode. Null if it is not known.
/// Its last source names the lanes that take part, and no result may be one of its sources.
Operation find_collective(std::string_view opcode);

}  // namespace berth::ptx
