#pragma once

#include <stdexcept>
#include <string>

namespace berth {

[[noreturn, gnu::cold, gnu::noinline]] inline void fail_check(const char* condition, const char* file, int line) {
  throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": expected " + condition +
                         "; please report this");
}

}  // namespace berth

/// For what only a fault in berth can make false. It is on in every build, since no answer is better than a wrong one.
#define BERTH_CHECK(condition) ((condition) ? void() : ::berth::fail_check(#condition, __FILE__, __LINE__))
