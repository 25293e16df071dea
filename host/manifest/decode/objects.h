// The objects of a manifest, decoded, before admission and before workloads become pods.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "host/model/cluster.h"

namespace berth {

/// How much of pods and nodes to keep beyond what berth's own rules read.
enum class Keep : std::uint8_t { kNothingMore, kAnnotations, kAnnotationsAndJson };

struct PodObject {
  Pod pod;
  Origin origin;
  bool admitted = false;
  bool name_is_prefix = false;  ///< It has only a generateName.
};

struct CsiNodeObject {
  Symbol name;
  SymbolMap<std::int32_t> limits;
  std::vector<Symbol> drivers_without_topology;
};

struct CsiDriverObject {
  Symbol name;
  bool reports_capacity;
};

struct CapacityObject {
  Symbol name_space;
  Symbol name;
  std::optional<StorageCapacity> capacity;  ///< Nothing if it offers none.
};

struct AttachmentObject {
  Symbol name;
  Symbol node;
  Symbol driver;
  Symbol volume;
};

using StorageObject = std::variant<VolumeClaim, PersistentVolume, StorageClass, CsiNodeObject, CsiDriverObject,
                                   CapacityObject, AttachmentObject>;

using DeviceObject = std::variant<SlicePtr, DeviceClass, ClaimTemplate, DeviceTaintRule>;

/// What a live API server says of itself.
struct ServerVersion {
  std::int32_t minor;
};

/// An operator's resource, as a workload for each of its pod templates.
struct WorkloadGroup {
  std::vector<Workload> workloads;
  std::optional<Gang> gang;
};

/// An object of a kind that makes pods which berth cannot see.
struct UnseenPods {
  std::string object;
};

/// A warning, in place of an object that is in the input by mistake, or of some that could not be read.
struct Remark {
  std::string text;
  bool is_about_optional_kind = false;  ///< It matters only if a pod's gang is missing, or queues are enforced.
};

using Object = std::variant<PodObject, NodePtr, Namespace, Service, PriorityClass, RuntimeClass, LimitRange,
                            std::unique_ptr<ResourceQuota>, Gang, std::vector<Gang>, std::unique_ptr<WorkloadGroup>,
                            std::unique_ptr<Workload>, std::unique_ptr<DisruptionBudget>,
                            std::unique_ptr<StorageObject>, std::unique_ptr<DeviceObject>, std::unique_ptr<QueueObject>,
                            ClaimPtr, ServerVersion, UnseenPods, Remark>;

}  // namespace berth
