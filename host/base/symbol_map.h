#pragma once

#include <algorithm>
#include <initializer_list>
#include <tuple>
#include <vector>

#include "host/base/symbol.h"

namespace berth {

/// A map with a handful of entries, in the order of its keys' text.
template <class Value>
class SymbolMap {
 public:
  using Entry = std::pair<Symbol, Value>;

  SymbolMap() = default;
  SymbolMap(std::initializer_list<Entry> entries) {
    for (const auto& [key, value] : entries) (*this)[key] = value;
  }

  const Value* find(Symbol key) const {
    for (const Entry& entry : entries_) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }

  bool contains(Symbol key) const { return find(key) != nullptr; }

  /// The value, or an empty one.
  Value get(Symbol key) const {
    const Value* value = find(key);
    return value != nullptr ? *value : Value{};
  }

  Value& operator[](Symbol key) {
    if (const auto found = std::ranges::find(entries_, key, &Entry::first); found != entries_.end()) {
      return found->second;
    }
    auto place = entries_.end();
    while (place != entries_.begin() && key < std::prev(place)->first) --place;
    return entries_.emplace(place, key, Value{})->second;
  }

  /// Adds those of `defaults` whose keys are missing here.
  void fill_from(const SymbolMap& defaults) {
    for (const auto& [key, value] : defaults) {
      if (!contains(key)) (*this)[key] = value;
    }
  }

  void erase(Symbol key) {
    std::erase_if(entries_, [key](const Entry& entry) { return entry.first == key; });
  }

  void reserve(std::size_t size) { entries_.reserve(size); }
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  bool operator==(const SymbolMap&) const = default;
  auto fields() const { return std::tie(entries_); }

 private:
  std::vector<Entry> entries_;
};

using Labels = SymbolMap<Symbol>;

}  // namespace berth
