#pragma once

#include <absl/base/config.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace berth {

/// Text that recurs, such as a label or a namespace. Each text is stored once, for the life of the
/// process, so symbols compare and hash as pointers. Any thread may make one.
class Symbol {
 public:
  Symbol() = default;
  explicit Symbol(std::string_view text);

  std::string_view text() const { return text_ != nullptr ? std::string_view(*text_) : std::string_view(""); }
  bool empty() const { return text_ == nullptr; }

  bool operator==(const Symbol&) const = default;
  /// By text, so that no result depends on an address.
  bool operator<(Symbol other) const { return text_ != other.text_ && text() < other.text(); }

  auto fields() const { return text_; }

 private:
  const std::string* text_ = nullptr;
};

/// Lets Abseil hash any type of berth's that lists its `fields()`.
template <class State, class T>
requires requires(const T& value) { value.fields(); }
State AbslHashValue(State state, const T& value) { return State::combine(std::move(state), value.fields()); }

#ifndef ABSL_USES_STD_OPTIONAL
/// Debian builds Abseil for C++14, without std::optional.
template <class State, class T>
State AbslHashValue(State state, const std::optional<T>& value) {
  return value ? State::combine(std::move(state), *value, true) : State::combine(std::move(state), false);
}
#endif

}  // namespace berth
