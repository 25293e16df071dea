#pragma once

#include <simdjson.h>

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/model/quantity.h"

namespace berth {

using FieldPath = std::vector<std::variant<std::string, std::size_t>>;

/// what() is "spec.containers[0].image: the problem".
class FieldError : public std::runtime_error {
 public:
  FieldError(FieldPath path, std::string_view problem);
  const FieldPath& path() const { return path_; }

 private:
  FieldPath path_;
};

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

/// A value in a document, which knows the way to itself so that an error can name it. An absent
/// field, a null one and all that is below them read as empty. It must not outlive its parent.
class Field {
 public:
  explicit Field(simdjson::dom::element root) : value_(root), present_(!root.is_null()) {}

  explicit operator bool() const { return present_; }
  Field operator[](std::string_view key) const&;
  Field operator[](std::string_view key) const&& = delete;

  /// Reads as a member that is not there.
  Field absent(std::string_view key) const& { return {this, key}; }

  std::string_view text() const;
  std::string_view required_text() const;
  Symbol symbol() const { return Symbol(text()); }
  Symbol required_symbol() const { return Symbol(required_text()); }
  bool flag() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  std::int32_t int32(std::int32_t least = INT32_MIN, std::int32_t most = INT32_MAX) const {
    return static_cast<std::int32_t>(integer(least, most));
  }
  std::int32_t int32_or(std::int32_t absent, std::int32_t least, std::int32_t most = INT32_MAX) const {
    return present_ ? int32(least, most) : absent;
  }
  Quantity quantity() const;
  /// It may be negative.
  Quantity signed_quantity() const;

  std::vector<Symbol> symbols() const { return list(&Field::symbol); }
  Labels labels() const;
  ResourceList resources() const;
  /// Where the API server does not validate them: an amount may be negative, or part of a device.
  ResourceList stored_resources() const;

  /// The choice named "" stands for an absent field.
  template <class T>
  T one_of(Choices<T> choices) const {
    const std::string_view name = text();
    for (const auto& choice : choices) {
      if (choice.first == name) return choice.second;
    }
    std::vector<std::string_view> names;
    for (const auto& choice : choices) names.push_back(choice.first);
    fail_choice(names);
  }

  std::string json() const { return present_ ? simdjson::minify(value_) : "null"; }
  bool is_list() const { return present_ && value_.is_array(); }
  bool is_text() const { return present_ && value_.is_string(); }
  bool is_object() const { return present_ && value_.is_object(); }
  std::size_t size() const { return present_ ? array().size() : 0; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    if (!present_) return;
    std::size_t index = 0;
    for (const simdjson::dom::element item : array()) visit(Field(item, this, {}, index++));
  }

  template <class Visit>
  void for_each_member(const Visit& visit) const {
    if (!present_) return;
    for (const auto [key, value] : object()) visit(key, Field(value, this, key, kNoIndex));
  }

  template <class Decode, class Item = std::invoke_result_t<Decode, const Field&>>
  std::vector<Item> list(const Decode& decode) const {
    std::vector<Item> items;
    items.reserve(size());
    for_each([&](const Field& item) { items.push_back(std::invoke(decode, item)); });
    return items;
  }

  /// Fails on any member that is not listed.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  FieldError error(std::string_view problem) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  static constexpr std::size_t kNoIndex = SIZE_MAX;

  static constexpr int kNotListed = -1;
  static constexpr int kMostListed = 16;

  struct Member {
    std::string_view key;
    simdjson::dom::element value;
  };

  static constexpr std::uint64_t bit_for(std::string_view key) {
    return std::uint64_t{1} << (key.empty() ? 0 : (key.size() * 7 + static_cast<unsigned char>(key.front())) % 64);
  }
  void list_members() const;
  Field search(std::string_view key) const;

  Field(const Field* parent, std::string_view key) : parent_(parent), key_(key) {}
  Field(simdjson::dom::element value, const Field* parent, std::string_view key, std::size_t index)
      : value_(value), present_(!value.is_null()), parent_(parent), key_(key), index_(index) {}

  template <class T>
  T as(std::string_view expected) const {
    T result{};
    if (value_.get(result) != simdjson::SUCCESS) fail_type(expected);
    return result;
  }
  simdjson::dom::array array() const { return as<simdjson::dom::array>("a list"); }
  simdjson::dom::object object() const { return as<simdjson::dom::object>("an object"); }

  [[noreturn]] void fail_type(std::string_view expected) const;
  [[noreturn]] void fail_choice(std::vector<std::string_view> names) const;

  simdjson::dom::element value_;
  bool present_ = false;
  const Field* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = kNoIndex;

  // Decoding asks an object for many fields that it does not have. Its first members are listed
  // once, and a bit for each key answers most questions without a search.
  mutable int listed_ = kNotListed;
  mutable std::uint64_t key_bits_ = 0;
  union {
    mutable std::array<Member, kMostListed + 1> members_;  ///< In a union, so that it is not cleared.
  };
};

// Inlined, the key is a constant, and comparing it takes no call.
[[gnu::always_inline]] inline Field Field::operator[](std::string_view key) const& {
  if (!present_) return {this, key};
  if (listed_ == kNotListed) list_members();
  if ((key_bits_ & bit_for(key)) == 0) return {this, key};
  if (listed_ > kMostListed) return search(key);
  // Of two equal keys the last counts, as it does for kubectl.
  for (int index = listed_ - 1; index >= 0; --index) {
    if (members_[index].key == key) return {members_[index].value, this, key, kNoIndex};
  }
  return {this, key};
}

inline std::string_view Field::text() const { return present_ ? as<std::string_view>("a string") : ""; }

}  // namespace berth
