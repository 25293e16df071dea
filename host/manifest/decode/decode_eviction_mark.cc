#include "host/manifest/decode/decode_eviction_mark.h"

#include <absl/strings/str_split.h>
#include <absl/time/time.h>

namespace berth {
namespace {

/// Karpenter also takes a time for which a pod is protected. Offline there is no clock, so it never runs out.
bool is_duration(std::string_view text) {
  absl::Duration duration;
  return absl::ParseDuration({text.data(), text.size()}, &duration) && duration > absl::ZeroDuration();
}

EvictionMark find_keeping_mark(const Field& annotations, bool is_pod) {
  for (const KeepingAnnotation& each : kKeepingAnnotations) {
    if (!(is_pod ? each.is_for_pods : each.is_for_nodes)) continue;
    const std::string_view value = annotations[each.key].text();
    if (value == each.value || (is_pod && each.mark == EvictionMark::kDoNotDisrupt && is_duration(value)))
      return each.mark;
  }
  return EvictionMark::kNone;
}

bool lists_every_empty_dir(std::string_view list, const Field& volumes) {
  const std::vector<std::string> listed = absl::StrSplit(std::string(list), ',');
  bool lists_all = true;
  volumes.for_each([&](const Field& each) {
    lists_all &= !each["emptyDir"] || std::ranges::count(listed, each["name"].text()) > 0;
  });
  return lists_all;
}

}  // namespace

EvictionMark decode_pod_mark(const Field& metadata, const Field& spec) {
  const Field annotations = metadata["annotations"];
  if (!annotations) return EvictionMark::kNone;
  if (const EvictionMark mark = find_keeping_mark(annotations, true); mark != EvictionMark::kNone) return mark;
  const std::string_view volumes = annotations["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"].text();
  const bool is_safe = annotations[kSafeToEvictAnnotation].text() == "true" ||
                       (!volumes.empty() && lists_every_empty_dir(volumes, spec["volumes"]));
  return is_safe ? EvictionMark::kSafeToEvict : EvictionMark::kNone;
}

EvictionMark decode_node_mark(const Field& metadata) { return find_keeping_mark(metadata["annotations"], false); }

}  // namespace berth
