// How kube-scheduler's default behaviour differs from one minor release to the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

/// The one table of differences. Each value is the minor release that brought it.
enum class Since : std::uint8_t {
  kInPlaceResize = 33,
  kBalanceSkipsEmptyRequests = 33,
  kVolumeAffinityIsReworded = 33,

  kPodLevelResources = 34,
  kDeviceClaims = 34,
  kTaintsAreNotNamed = 34,
  kClaimInUseIsReworded = 34,
  kPreemptionSkipsSmallNodes = 34,

  kAlternativesAreScored = 35,
  kBrokenPoolsAreSkipped = 35,

  kBalanceScoresTheChange = 36,
  kDeclaredFeatures = 36,
  kClassesServeExtendedResources = 36,
  kAlternativesKeepTheirDevices = 36,  ///< Before it, an alternative that asks for All goes on as the first one.

  kStorageCapacityIsScored = 37,
  kDevicePostFilterIsSilent = 37,
};

/// Those of Kubernetes 1.`minor`.
struct Rules {
  static constexpr std::int32_t kOldest = 32;
  static constexpr std::int32_t kNewest = 37;

  std::int32_t minor = 34;

  static Rules nearest_to(std::int32_t minor) { return {std::clamp(minor, kOldest, kNewest)}; }
  /// Only "1.32" to "1.37".
  static std::optional<Rules> parse(std::string_view name);

  bool has(Since change) const { return minor >= static_cast<std::int32_t>(change); }
  std::string name() const { return "1." + std::to_string(minor); }
  bool operator==(const Rules&) const = default;
};

/// 33 for "v1.33.4-gke.100". 0 if the text is no version of Kubernetes.
std::int32_t minor_of(std::string_view version);

}  // namespace berth
