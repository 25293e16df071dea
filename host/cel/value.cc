#include "host/cel/value.h"

#include <re2/re2.h>

#include "host/cel/semver.h"

namespace berth::cel {

Value of_items(ValueKind kind, std::vector<Value> items) {
  std::size_t weight = 0;
  for (const Value& item : items) weight += item.weight();
  return {kind, std::make_shared<const std::vector<Value>>(std::move(items)), weight};
}

Value in_range(ValueKind kind, Integer number) {
  if (kind == kInt) return number >= INT64_MIN && number <= INT64_MAX ? of_int(number) : failed("integer overflow");
  return number >= 0 && number <= UINT64_MAX ? Value{kUint, number} : failed("unsigned integer overflow");
}

Value quantity_from(const std::string& text) {
  static const RE2 loose(R"([+-]?\d*(\.\d*)?[eEinumkKMGTP]*[+-]?\d*)");
  static const RE2 usual(R"([+-]?0*(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d\d?)|([a-zA-Z]?)(i?)))");
  if (text.empty() || !RE2::FullMatch(text, loose)) {
    return failed("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
  }
  std::string whole, fraction, exponent, prefix, binary;
  if (!RE2::FullMatch(text, usual, &whole, &fraction, &exponent, &prefix, &binary)) {
    return unsure("has a quantity in an unusual form");
  }
  const std::optional<Quantity> quantity = Quantity::parse(text);
  if (!quantity) return failed("unable to parse quantity's suffix");

  int power = exponent.empty() ? 0 : std::stoi(exponent);
  if (!prefix.empty())
    power = 3 * static_cast<int>(std::string_view("num kMGTPE").find(prefix == "K" ? "k" : prefix)) - 9;
  const int decimals = std::max(0, static_cast<int>(fraction.size()) - (binary.empty() ? power : 0));
  const Integer units = std::max(quantity->thousandths(), -quantity->thousandths()) / 1000;
  if (decimals > 3 || units >= INT64_MAX) return unsure("has a quantity that is too fine or too large for berth");
  const bool is_short =
      binary.empty() ? whole.size() + fraction.size() <= 18 : fraction.empty() && std::ssize(whole) + power <= 14;
  return {kQuantity, Amount{*quantity, is_short && units < Integer{1} << 53 ? std::optional(decimals) : std::nullopt}};
}

/// The API server stores the shortest spelling. If the binary one gives an int64, so does the decimal one.
Amount Amount::of_capacity(Quantity capacity) {
  const Value stored = quantity_from(capacity.to_string());
  if (stored.is_fault()) throw Unsure("is applied to a device whose capacity is too large for berth");
  return stored.amount();
}

std::string type_name(const Value& value) {
  switch (value.kind) {
    case kBool: return "bool";
    case kInt: return "int";
    case kString: return "string";
    case kQuantity: return "kubernetes.Quantity";
    case kVersion: return "kubernetes.Semver";
    default: return "";
  }
}

std::partial_ordering order_of(const Value& left, const Value& right) {
  if (left.kind == kDouble || right.kind == kDouble) return left.real() <=> right.real();
  switch (left.kind) {
    case kBool: return left.truth() <=> right.truth();
    case kString: return left.text() <=> right.text();
    case kQuantity: return left.amount().quantity <=> right.amount().quantity;
    case kVersion: return Semver::parse(left.text()) <=> Semver::parse(right.text());
    default: return left.integer() <=> right.integer();
  }
}

Value equal(const Value& left, const Value& right) {
  if (left.kind == kNull || right.kind == kNull) return of_bool(left.kind == right.kind);
  if (left.kind != right.kind && !(left.is_any_of("iud") && right.is_any_of("iud"))) {
    return left.is_any_of("qv") ? no_overload() : of_bool(false);
  }
  if (!left.is_any_of("LMO")) return of_bool(std::is_eq(order_of(left, right)));
  if (left.has_every_key || right.has_every_key) return unsure("compares maps of domains");
  if (left.items().size() != right.items().size()) return of_bool(false);
  if (left.is_unsteady || right.is_unsteady) return unsteady();
  const bool is_map = left.kind == kMap;
  for (std::size_t at = is_map ? 1 : 0; at < left.items().size(); at += is_map ? 2 : 1) {
    const Value* other = is_map ? find_key(right, left.items()[at - 1]) : &right.items()[at];
    Value same = other != nullptr ? equal(left.items()[at], *other) : of_bool(false);
    if (same.kind == kFailed) return wrong_type();
    if (same.kind == kUnsure || !same.truth()) return same;
  }
  return of_bool(true);
}

const Value* find_key(const Value& map, const Value& key) {
  for (std::size_t at = 0; at < map.items().size(); at += 2) {
    const Value same = equal(map.items()[at], key);
    if (same.truth()) return &map.items()[at + 1];
  }
  return nullptr;
}

}  // namespace berth::cel
