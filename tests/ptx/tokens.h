#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "tests/ptx/fault.h"

namespace berth::ptx {

/// Reads PTX as words, quoted strings and single marks of punctuation.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text), next_(scan()) {}

  bool at_end() const { return next_.empty(); }
  std::string_view peek() const { return next_; }

  std::string_view take() {
    if (at_end()) throw Fault("the PTX ends too early");
    return std::exchange(next_, scan());
  }

  bool take_if(std::string_view token) { return next_ == token && !take().empty(); }

  void expect(std::string_view token) {
    if (!take_if(token)) throw Fault("the PTX has `{}` in place of `{}`", next_, token);
  }

  void skip_past(std::string_view token) {
    while (!take_if(token)) take();
  }

 private:
  static bool is_space(char each) { return each <= ' '; }
  static bool is_mark(char each) { return std::string_view("{}[]()<>,;:|+=@!").find(each) != std::string_view::npos; }

  std::string_view cut(std::size_t length) {
    const std::string_view front = rest_.substr(0, length);
    rest_.remove_prefix(front.size());
    return front;
  }

  std::string_view scan() {
    cut(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
    if (rest_.starts_with("//")) {
      cut(rest_.find('\n'));
      return scan();
    }
    if (rest_.starts_with('"')) return cut(rest_.find('"', 1) + 1);
    const auto* end = std::ranges::find_if(rest_, [](char each) { return is_space(each) || is_mark(each); });
    return cut(std::max<std::size_t>(end - rest_.begin(), 1));
  }

  std::string_view rest_;
  std::string_view next_;
};

}  // namespace berth::ptx
