#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace berth::cel {

/// What orders a semantic version. The members are arranged so that the default comparison is the standard's.
struct Semver {
  static std::optional<Semver> parse(std::string_view text);
  /// Drops a "v" and leading zeros, and fills in a missing minor or patch number. The result may still be invalid.
  static std::string normalize(std::string_view text);

  std::array<std::uint64_t, 3> numbers{};
  bool is_release = true;
  std::vector<std::variant<std::uint64_t, std::string>> prerelease;

  auto operator<=>(const Semver&) const = default;
};

}  // namespace berth::cel
