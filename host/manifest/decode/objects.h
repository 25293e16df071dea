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

/// Where an object was read.
struct Origin {
  Symbol file;
  std::int32_t line = 0;  ///< 0 in JSON.

  std::string to_string() const { return std::string(file.text()) + (line > 0 ? ":" + std::to_string(line) : ""); }
};

struct PodObject {
  Pod pod;
  Origin origin;
  bool admitted = false;
  bool name_is_prefix = false;  ///< It has only a generateName.
};

struct PriorityClass {
  Symbol name;
  std::int32_t value = 0;
  bool is_default = false;
  bool may_preempt = true;
};

struct RuntimeClass {
  Symbol name;
  ResourceList overhead;
  Labels node_selector;
  std::vector<Toleration> tolerations;
};

struct LimitRange {
  struct Item {
    bool for_whole_pod = false;
    ResourceList min;
    ResourceList max;
    ResourceList max_ratio;
    ResourceList default_limits;
    ResourceList default_requests;
  };

  Symbol name_space;
  Symbol name;
  std::vector<Item> items;
};

struct CsiNodeObject {
  Symbol name;
  SymbolMap<std::int32_t> limits;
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

using IndexRanges = std::vector<std::pair<std::int64_t, std::int64_t>>;  ///< First and last.

/// An object that makes pods.
struct Workload {
  Symbol name_space;
  Owner id;
  Owner owner;
  Origin origin;
  bool from_server = false;  ///< It has a uid.
  bool name_is_prefix = false;
  bool terminating = false;
  std::int64_t created = kNeverCreated;

  std::int32_t replicas = 0;  ///< The pods that should be active. Unused for a DaemonSet.
  bool states_replicas = true;
  std::int32_t first_ordinal = 0;
  bool indexed = false;
  bool labels_pods = false;  ///< A Job adds its name to its pods' labels.
  LabelSelector selector;

  Labels pod_labels;
  std::shared_ptr<const PodSpec> pod_spec;
  Symbol pod_node;
  Symbol gang;
  OriginalPtr original;
  /// What its controller's labels tell this template or this Job apart by. Empty unless the server has said.
  Symbol revision;
  IndexRanges closed_indexes;
  bool is_scaled = false;   ///< By a what-if.
  bool is_changed = false;  ///< It was given again, with another template.

  /// "app.yaml:12: Deployment shop/web".
  std::string describe() const;
};

/// An object of a kind that makes pods which berth cannot see.
struct UnseenPods {
  std::string object;
};

/// A namespace has a ResourceQuota, which berth does not enforce.
struct Quota {
  Symbol name_space;
};

/// A warning, in place of an object that is in the input by mistake.
struct Remark {
  std::string text;
};

using Object = std::variant<PodObject, NodePtr, Namespace, Service, PriorityClass, RuntimeClass, LimitRange, Gang,
                            std::unique_ptr<Workload>, std::unique_ptr<DisruptionBudget>,
                            std::unique_ptr<StorageObject>, UnseenPods, Quota, Remark>;

std::string_view kind_name(OwnerKind kind);

}  // namespace berth
