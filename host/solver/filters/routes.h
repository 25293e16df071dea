// The solver's way of running each plugin's filter.
#pragma once

#include "host/solver/filters/host_filter.h"

namespace berth {

struct HostFilterType {
  bool (*applies_to)(const PodTemplate& pod);
  FilterTraits traits;
  HostFilter& (*instance)(ClusterState& state);
};

struct FilterRoute {
  enum Way : std::uint8_t {
    kNotAFilter,
    kPasses,     ///< No pod that is tried can fail it.
    kShape,      ///< An expression over sets of nodes.
    kResources,  ///< Columns of free amounts.
    kCounts,     ///< Counts of pods by topology domain.
    kHostFilter,
    kCustom,
  };

  Way way;
  const HostFilterType* type = nullptr;  ///< For kHostFilter.
};

FilterRoute route_of(Plugin plugin);

/// Each once.
std::span<const HostFilterType* const> host_filter_types();

/// What holds for every host filter that applies to the pod. Nothing if none does.
std::optional<FilterTraits> host_filter_traits(const PodTemplate& pod);

/// Whether a pod on another node can make a node right or wrong for this one.
bool depends_on_others(const PodTemplate& pod, const Profile& profile);

}  // namespace berth
