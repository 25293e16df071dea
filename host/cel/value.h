#pragma once

#include <compare>
#include <memory>
#include <stdexcept>
#include <variant>
#include <vector>

#include "host/model/quantity.h"

namespace berth::cel {

/// Gives up on a whole expression. Unlike a value of kind kUnsure, nothing absorbs it.
struct Unsure : std::runtime_error {
  explicit Unsure(const std::string& why) : std::runtime_error(why) {}
};

/// Letters, so that types and signatures can be spelt as strings.
enum ValueKind : char {
  kNull = 'n',
  kBool = 'b',
  kInt = 'i',
  kUint = 'u',
  kDouble = 'd',
  kString = 's',
  kQuantity = 'q',
  kVersion = 'v',
  kList = 'L',
  kMap = 'M',
  kOptional = 'O',
  kFailed = '!',  ///< A runtime error, with upstream's text.
  kUnsure = '~',  ///< Some value or error, but berth cannot tell which.
};

/// Holds both int and uint, so that they compare directly and overflow shows as a range check.
__extension__ using Integer = __int128;

/// A quantity and the form that upstream holds it in, which shows: quantity('1000m') is not an integer.
struct Amount {
  static Amount of_capacity(Quantity capacity);

  Quantity quantity;
  /// Upstream has an int64 with this many decimal places. If absent, it may have a big decimal.
  std::optional<int> decimals;
};

struct Value {
  using Items = std::shared_ptr<const std::vector<Value>>;

  bool truth() const { return std::get<bool>(data); }
  Integer integer() const { return std::get<Integer>(data); }
  double real() const { return kind == kDouble ? std::get<double>(data) : static_cast<double>(integer()); }
  const std::string& text() const { return std::get<std::string>(data); }
  const Amount& amount() const { return std::get<Amount>(data); }
  /// A map's keys and values alternate. An optional has one item or none.
  const std::vector<Value>& items() const { return *std::get<Items>(data); }

  bool is_any_of(std::string_view kinds) const { return kinds.find(kind) != std::string_view::npos; }
  bool is_fault() const { return kind == kFailed || kind == kUnsure; }
  /// Roughly the work of visiting all of it.
  std::size_t weight() const { return 1 + weight_of_items + (is_any_of("sv!~") ? text().size() / 8 : 0); }

  ValueKind kind = kNull;
  std::variant<bool, Integer, double, std::string, Amount, Items> data;
  std::size_t weight_of_items = 0;
  bool has_every_key = false;  ///< A map of domains, in which a missing one is empty.
  bool is_unsteady = false;    ///< A list that upstream orders at random, or may change in place.
};

inline Value of_bool(bool truth) { return {kBool, truth}; }
inline Value of_int(Integer number) { return {kInt, number}; }
inline Value of_string(std::string_view text) { return {kString, std::string(text)}; }
inline Value failed(std::string text) { return {kFailed, std::move(text)}; }
inline Value unsure(std::string why) { return {kUnsure, std::move(why)}; }
inline Value no_overload() { return failed("no such overload"); }
inline Value wrong_type() { return unsure("applies an operation to a value of the wrong type"); }
inline Value unsteady() { return unsure("depends on a list whose order or content can vary"); }
Value of_items(ValueKind kind, std::vector<Value> items);
/// An int or a uint, or the error for one that is out of range.
Value in_range(ValueKind kind, Integer number);
/// A quantity, or a fault.
Value quantity_from(const std::string& text);

/// As upstream's errors spell it.
std::string type_name(const Value& value);
/// Of two numbers, or of two bools, strings, quantities or versions.
std::partial_ordering order_of(const Value& left, const Value& right);
Value equal(const Value& left, const Value& right);
/// The value of a key, or null.
const Value* find_key(const Value& map, const Value& key);

}  // namespace berth::cel
