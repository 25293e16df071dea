#include "host/model/workload.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <array>

namespace berth {
namespace {

struct OwnerType {
  std::string_view group;
  std::string_view name;
  std::string_view short_name;
  OwnerKind kind;
};

constexpr std::array<OwnerType, 6> kOwnerTypes{{
    {"apps", "ReplicaSet", "rs", OwnerKind::kReplicaSet},
    {"apps", "Deployment", "deploy", OwnerKind::kDeployment},
    {"apps", "StatefulSet", "sts", OwnerKind::kStatefulSet},
    {"apps", "DaemonSet", "ds", OwnerKind::kDaemonSet},
    {"batch", "Job", "job", OwnerKind::kJob},
    {"", "ReplicationController", "rc", OwnerKind::kReplicationController},
}};

}  // namespace

bool Workload::has_template_of(const Workload& other) const {
  // Controllers and the API server add these.
  const auto own_labels = [](Labels labels) {
    for (const std::string_view key : {"pod-template-hash", "job-name", "controller-uid",
                                       "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"})
      labels.erase(Symbol(key));
    return labels;
  };
  // `kubectl apply` leaves the mark of a restart where it is.
  return pod_spec && other.pod_spec && digest == other.digest && *pod_spec == *other.pod_spec &&
         pod_node == other.pod_node && (restarted_at.empty() || restarted_at == other.restarted_at) &&
         own_labels(pod_labels) == own_labels(other.pod_labels);
}

std::string Workload::full_name() const { return fmt::format("{}/{}", name_space.text(), id.name.text()); }

std::string Workload::describe() const {
  return fmt::format("{}: {} {}", origin.to_string(), kind.text(), full_name());
}

OwnerKind owner_kind(std::string_view group, std::string_view name) {
  for (const OwnerType& type : kOwnerTypes) {
    if (type.group == group && type.name == name) return type.kind;
  }
  return OwnerKind::kOther;
}

std::string_view kind_name(OwnerKind kind) {
  const auto* type = std::ranges::find(kOwnerTypes, kind, &OwnerType::kind);
  return type == kOwnerTypes.end() ? "" : type->name;
}

std::optional<OwnerKind> parse_kind(std::string_view word) {
  const std::string typed(word.substr(0, word.find('.')));
  for (const OwnerType& type : kOwnerTypes) {
    for (const std::string& name :
         {std::string(type.name), std::string(type.name) + "s", std::string(type.short_name)}) {
      if (absl::EqualsIgnoreCase(typed, name)) return type.kind;
    }
  }
  return std::nullopt;
}

}  // namespace berth
