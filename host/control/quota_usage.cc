#include "host/control/quota_usage.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "host/model/requests.h"

namespace berth::control {
namespace {

const Quantity kOne = Quantity::from_units(1);

/// A quota's name for what pods request, or are limited to.
struct ComputeResource {
  Symbol name;
  bool is_limit;
};

std::optional<ComputeResource> parse_compute_resource(Symbol key) {
  constexpr std::string_view kRequests = "requests.";
  constexpr std::string_view kLimits = "limits.";
  const std::string_view text = key.text();
  const bool is_limit = text.starts_with(kLimits);
  const bool is_request = text.starts_with(kRequests);
  const Symbol name(text.substr(is_limit ? kLimits.size() : is_request ? kRequests.size() : 0));
  const bool is_counted = name == names::kCpu || name == names::kMemory || name == names::kEphemeralStorage ||
                          (is_huge_pages(name) && !is_limit) || (is_extended(name) && is_request);
  return is_counted ? std::optional(ComputeResource{name, is_limit}) : std::nullopt;
}

bool is_best_effort(const PodSpec& spec) {
  return std::ranges::none_of(std::array{spec.pod_requests, spec.pod_limits, aggregate(spec, &Container::requests),
                                         aggregate(spec, &Container::limits)},
                              [](const ResourceList& each) {
                                return each.get(names::kCpu) > Quantity() || each.get(names::kMemory) > Quantity();
                              });
}

bool is_in_scope(const PodSpec& spec, const ResourceQuota::Scope& scope) {
  const std::string_view name = scope.key.text();
  if (name == "PriorityClass") return scope.accepts(spec.priority_class.empty() ? nullptr : &spec.priority_class);
  if (name.ends_with("Terminating")) return spec.has_deadline != name.starts_with("Not");
  if (name.ends_with("BestEffort")) return is_best_effort(spec) != name.starts_with("Not");
  return name == "CrossNamespacePodAffinity" && std::ranges::any_of(spec.pod_affinity, [](const AffinityTerm& term) {
           return !term.namespaces.empty() || term.namespace_selector;
         });
}

bool is_in_scopes(const PodSpec& spec, const ResourceQuota& quota) {
  return std::ranges::all_of(quota.scopes, [&](const ResourceQuota::Scope& each) { return is_in_scope(spec, each); });
}

Quantity limit_of(const PodSpec& spec, Symbol resource) {
  const Quantity limit = spec.pod_limits.contains(resource) ? spec.pod_limits.get(resource)
                                                            : aggregate(spec, &Container::limits).get(resource);
  return limit > Quantity() ? limit + spec.overhead.get(resource) : limit;
}

}  // namespace

ResourceList quota_usage(const Pod& pod, const ResourceQuota& quota) {
  const PodSpec& spec = pod.spec();
  ResourceList usage;
  if (!is_in_scopes(spec, quota)) return usage;
  const ResourceList requests = total_requests(spec, RequestUse::kHeld);
  for (const auto& [key, hard] : quota.hard) {
    if (key == names::kPods || key.text() == "count/pods") usage[key] = kOne;
    if (const auto resource = parse_compute_resource(key))
      usage[key] = resource->is_limit ? limit_of(spec, resource->name) : requests.get(resource->name);
  }
  return usage;
}

ResourceList quota_usage(const VolumeClaim& claim) {
  ResourceList usage{{Symbol("count/persistentvolumeclaims"), kOne}};
  for (const std::string& prefix :
       {std::string(), fmt::format("{}.storageclass.storage.k8s.io/", claim.spec.storage_class.text())}) {
    usage[Symbol(prefix + "persistentvolumeclaims")] = kOne;
    usage[Symbol(prefix + "requests.storage")] = claim.spec.size.value_or(Quantity());
  }
  return usage;
}

ResourceList quota_usage(const Workload& workload) {
  const OwnerKind kind = workload.id.kind;
  if (kind == OwnerKind::kOther) return {};
  const std::string plural = absl::AsciiStrToLower(std::string(workload.kind.text())) + "s";
  if (kind == OwnerKind::kReplicationController) return {{Symbol(plural), kOne}, {Symbol("count/" + plural), kOne}};
  return {{Symbol(fmt::format("count/{}.{}", plural, kind == OwnerKind::kJob ? "batch" : "apps")), kOne}};
}

Symbol first_unstated(const PodSpec& spec, const ResourceQuota& quota) {
  if (!spec.pod_requests.empty() || !spec.pod_limits.empty() || !is_in_scopes(spec, quota)) return {};
  for (const auto& [key, hard] : quota.hard) {
    const std::optional<ComputeResource> resource = parse_compute_resource(key);
    if (!resource || (resource->name != names::kCpu && resource->name != names::kMemory)) continue;
    const auto lacks = [&](const Container& each) {
      return !(resource->is_limit ? each.limits : each.requests).contains(resource->name);
    };
    if (std::ranges::any_of(spec.containers, lacks) || std::ranges::any_of(spec.init_containers, lacks)) return key;
  }
  return {};
}

}  // namespace berth::control
