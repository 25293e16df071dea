#pragma once

#include <absl/base/config.h>

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace berth {

/// Text that recurs, such as a label or a namespace. Each text is stored once, so symbols compare and hash as pointers.
/// Any thread may make one. It lasts as long as the process, except in `berth run`: see symbol_lease.h.
class Symbol {
 public:
  struct Entry {
    Entry(std::string of, bool lasts) : text(std::move(of)), is_permanent(lasts) {}

    std::string text;
    mutable std::atomic<std::int32_t> leases = 0;
    mutable std::atomic<bool> is_permanent;
  };

  Symbol() = default;
  explicit Symbol(std::string_view text);

  std::string_view text() const { return entry_ != nullptr ? std::string_view(entry_->text) : std::string_view(""); }
  bool empty() const { return entry_ == nullptr; }

  bool operator==(const Symbol&) const = default;
  /// By text, so that no result depends on an address.
  bool operator<(Symbol other) const { return entry_ != other.entry_ && text() < other.text(); }

  const Entry* fields() const { return entry_; }

 private:
  const Entry* entry_ = nullptr;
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
