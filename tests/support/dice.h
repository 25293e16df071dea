#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "host/base/symbol.h"

namespace berth::test {

/// `--gtest_shuffle --gtest_repeat=N` gives other seeds.
inline std::uint64_t seed_for(int nodes, int trial) {
  const int run = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  return (std::uint64_t{100'000} * nodes + run) * 100 + trial;
}

/// Seeded choices, which do not depend on the standard library's distributions.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool chance(int percent) { return below(100) < percent; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  Symbol numbered(std::string_view prefix, int limit) { return Symbol(fmt::format("{}{}", prefix, below(limit))); }

 private:
  std::mt19937_64 random_;
};

}  // namespace berth::test
