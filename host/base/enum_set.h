#pragma once

#include <bitset>
#include <cstddef>
#include <initializer_list>

namespace berth {

/// A set of an enum's values, which grows with the enum. That must end in kCount.
template <class Enum>
class EnumSet {
 public:
  EnumSet() = default;
  EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) insert(value);
  }

  void insert(Enum value) { bits_.set(static_cast<std::size_t>(value)); }
  void operator|=(const EnumSet& other) { bits_ |= other.bits_; }

  bool contains(Enum value) const { return bits_.test(static_cast<std::size_t>(value)); }
  bool overlaps(const EnumSet& other) const { return (bits_ & other.bits_).any(); }
  bool is_within(const EnumSet& other) const { return (bits_ & ~other.bits_).none(); }
  bool operator==(const EnumSet&) const = default;
  bool empty() const { return bits_.none(); }

  bool operator<(const EnumSet& other) const { return bits_.to_ullong() < other.bits_.to_ullong(); }

 private:
  std::bitset<static_cast<std::size_t>(Enum::kCount)> bits_;
};

}  // namespace berth
