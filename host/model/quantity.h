#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host/base/symbol_map.h"

namespace berth {

/// No amount is taken to be greater, which leaves room to subtract any two.
inline constexpr std::int64_t kMaxAmount = std::int64_t{1} << 61;

/// The most that a node may offer of a resource: scoring multiplies it by 100.
inline constexpr std::int64_t kMaxAllocatable = std::int64_t{1} << 56;

/// A resource quantity as the API server stores it: an exact number of thousandths.
class Quantity {
 public:
  __extension__ using Thousandths = __int128;

  Quantity() = default;
  static Quantity from_thousandths(Thousandths thousandths) { return Quantity(thousandths); }
  static Quantity from_units(std::int64_t units) { return Quantity(Thousandths{units} * 1000); }
  /// The inverse of amount().
  static Quantity from_amount(Symbol resource, std::int64_t amount);

  /// Rounds away from zero to a thousandth, and saturates at 2^63 - 1.
  static std::optional<Quantity> parse(std::string_view text);

  Thousandths thousandths() const { return thousandths_; }
  bool is_whole() const { return thousandths_ % 1000 == 0; }

  /// What the scheduler counts: millicores of cpu, and whole units, rounded up, of anything else.
  std::int64_t amount(Symbol resource) const;

  std::string to_string() const;

  Quantity operator+(Quantity other) const { return Quantity(thousandths_ + other.thousandths_); }
  auto operator<=>(const Quantity&) const = default;
  auto fields() const { return static_cast<std::uint64_t>(thousandths_); }

 private:
  explicit Quantity(Thousandths thousandths) : thousandths_(thousandths) {}

  Thousandths thousandths_ = 0;
};

using ResourceList = SymbolMap<Quantity>;

bool is_huge_pages(Symbol resource);
/// A resource that Kubernetes does not define, such as nvidia.com/gpu.
bool is_extended(Symbol resource);
/// A resource other than cpu, memory and ephemeral-storage that the scheduler counts.
bool is_scalar(Symbol resource);
/// Whether the scheduler counts requests for it.
bool is_tracked(Symbol resource);
/// Whether a resource that a profile lists takes part in the score of a pod with this request.
bool is_scored(Symbol resource, std::int64_t request);

}  // namespace berth
