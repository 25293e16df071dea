// The objects that decide what the API server does to a new pod.
#pragma once

#include "host/model/pod.h"

namespace berth {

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

struct ResourceQuota {
  /// A pod must meet every one. Its key is a scope's name, and only PriorityClass has values.
  using Scope = Requirement;

  Symbol name_space;
  Symbol name;
  ResourceList hard;
  ResourceList used;
  std::vector<Scope> scopes;
};

struct AdmissionPolicy {
  std::vector<PriorityClass> priority_classes;
  std::vector<RuntimeClass> runtime_classes;
  std::vector<LimitRange> limit_ranges;
  std::vector<ResourceQuota> quotas;
  bool tolerates_extended_resources = false;  ///< The plugin ExtendedResourceToleration is on.
};

}  // namespace berth
