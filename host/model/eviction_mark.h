// What cluster-autoscaler's and Karpenter's annotations say of a pod or a node.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace berth {

enum class EvictionMark : std::uint8_t {
  kNone,
  kSafeToEvict,  ///< The pod's local storage may be lost.
  kNotSafeToEvict,
  kSafeOnCompletion,
  kDoNotDisrupt,
  kDoNotEvict,
  kScaleDownDisabled,
  kDoNotConsolidate,
};

/// An annotation that keeps a pod or a node where it is.
struct KeepingAnnotation {
  EvictionMark mark;
  std::string_view key;
  std::string_view value;
  bool is_for_pods;
  bool is_for_nodes;
};

inline constexpr std::string_view kSafeToEvictAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict";

inline constexpr auto kKeepingAnnotations = std::to_array<KeepingAnnotation>({
    {EvictionMark::kNotSafeToEvict, kSafeToEvictAnnotation, "false", true, false},
    {EvictionMark::kSafeOnCompletion, kSafeToEvictAnnotation, "on-completion", true, false},
    {EvictionMark::kDoNotDisrupt, "karpenter.sh/do-not-disrupt", "true", true, true},
    {EvictionMark::kDoNotEvict, "karpenter.sh/do-not-evict", "true", true, false},
    {EvictionMark::kScaleDownDisabled, "cluster-autoscaler.kubernetes.io/scale-down-disabled", "true", false, true},
    {EvictionMark::kDoNotConsolidate, "karpenter.sh/do-not-consolidate", "true", false, true},
});

/// Null for a mark that keeps nothing.
constexpr const KeepingAnnotation* keeping_annotation(EvictionMark mark) {
  for (const KeepingAnnotation& each : kKeepingAnnotations) {
    if (each.mark == mark) return &each;
  }
  return nullptr;
}

}  // namespace berth
