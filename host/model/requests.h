// What a pod requests in total. kube-scheduler adds it up in four slightly different ways.
#pragma once

#include "host/model/pod.h"

namespace berth {

enum class RequestUse : std::uint8_t {
  kFilter,       ///< The incoming pod, in NodeResourcesFit's filter.
  kScore,        ///< The incoming pod, in its score: defaults for missing requests, no pod-level ones.
  kHeld,         ///< A pod on a node, and the incoming pod in BalancedAllocation: resizes count.
  kHeldNonZero,  ///< A pod on a node, in NodeResourcesFit's score.
};

ResourceList total_requests(const PodSpec& spec, RequestUse use);

/// Whether every use gives the same total, as it does for most pods.
bool has_plain_requests(const PodSpec& spec);

/// The containers' requests or limits at their peak, without pod-level values or overhead.
ResourceList aggregate(const PodSpec& spec, ResourceList Container::*list);

/// Takes from the containers, the first ones first, until the pod requests at most this much.
void lower_request(PodSpec& spec, Symbol resource, std::int64_t to);

}  // namespace berth
