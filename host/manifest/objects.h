// The objects of a manifest, decoded, before admission and before workloads become pods.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "host/model/cluster.h"

namespace berth {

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
  std::int32_t first_ordinal = 0;
  bool indexed = false;
  bool labels_pods = false;  ///< A Job adds its name to its pods' labels.
  LabelSelector selector;

  Labels pod_labels;
  std::shared_ptr<const PodSpec> pod_spec;
  Symbol pod_node;
};

/// An object of a kind that makes pods which berth cannot see.
struct UnseenPods {
  std::string object;
};

using Object = std::variant<PodObject, NodePtr, Namespace, Service, PriorityClass, RuntimeClass, LimitRange,
                            std::unique_ptr<Workload>, UnseenPods>;

std::string_view kind_name(OwnerKind kind);

}  // namespace berth
