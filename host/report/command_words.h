#pragma once

#include <span>
#include <string>

namespace berth {

/// As one would type them in a shell.
std::string as_typed(std::span<const std::string> words);

}  // namespace berth
