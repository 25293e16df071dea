#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "host/model/names.h"

namespace berth {

/// Only a toleration may have kAny.
enum class TaintEffect : std::uint8_t { kAny, kNoSchedule, kPreferNoSchedule, kNoExecute };

struct Taint {
  Symbol key;
  Symbol value;
  TaintEffect effect = TaintEffect::kNoSchedule;

  bool is_hard() const { return effect != TaintEffect::kPreferNoSchedule; }

  bool operator==(const Taint&) const = default;
  auto fields() const { return std::tie(key, value, effect); }
};

/// What a pod must tolerate to enter a cordoned node.
inline const Taint kCordonTaint{names::kUnschedulable, {}, TaintEffect::kNoSchedule};

struct Toleration {
  Symbol key;
  Symbol value;
  bool any_value = false;
  TaintEffect effect = TaintEffect::kAny;
  std::optional<std::int64_t> seconds;

  bool tolerates(const Taint& taint) const {
    return (key == taint.key || key.empty()) && (effect == taint.effect || effect == TaintEffect::kAny) &&
           (any_value || value == taint.value);
  }

  bool operator==(const Toleration&) const = default;
  auto fields() const { return std::tie(key, value, any_value, effect, seconds); }
};

inline bool is_tolerated(const Taint& taint, std::span<const Toleration> tolerations) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) { return each.tolerates(taint); });
}

inline bool tolerates_hard_taints(std::span<const Taint> taints, std::span<const Toleration> tolerations) {
  return std::ranges::all_of(taints,
                             [&](const Taint& each) { return !each.is_hard() || is_tolerated(each, tolerations); });
}

}  // namespace berth
