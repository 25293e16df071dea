#pragma once

#include <variant>

#include "host/model/quantity.h"

namespace berth {

/// A semantic version, as it was written.
struct DeviceVersion {
  Symbol text;

  bool operator==(const DeviceVersion&) const = default;
  auto fields() const { return std::tie(text); }
};

using DeviceAttribute = std::variant<std::int64_t, bool, Symbol, DeviceVersion>;

#ifndef ABSL_USES_STD_VARIANT
/// Debian builds Abseil for C++14, without std::variant.
template <class State>
State AbslHashValue(State state, const DeviceAttribute& value) {  // NOLINT(readability-identifier-naming): Abseil's
  return std::visit([&](const auto& each) { return State::combine(std::move(state), value.index(), each); }, value);
}
#endif

/// All that a selector can see of a device. Every name is DOMAIN/NAME, even one that was written bare.
struct DeviceDescription {
  Symbol driver;
  SymbolMap<DeviceAttribute> attributes;
  SymbolMap<Quantity> capacity;

  bool operator==(const DeviceDescription&) const = default;
  auto fields() const { return std::tie(driver, attributes, capacity); }
};

}  // namespace berth
