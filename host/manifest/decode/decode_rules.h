// Decodes the placement rules that pods, nodes, classes and profiles have in common.
#pragma once

#include "host/manifest/parse/field.h"
#include "host/model/int_or_percent.h"
#include "host/model/pod.h"

namespace berth {

/// kube-scheduler validates a profile's rules less than the API server does a pod's.
enum class RulesOf : std::uint8_t { kPod, kProfile };

std::optional<LabelSelector> decode_label_selector(const Field& field);
NodeRule decode_node_terms(const Field& node_selector);
NodeAffinity decode_node_affinity(const Field& field, RulesOf source = RulesOf::kPod);
std::vector<AffinityTerm> decode_pod_affinity(const Field& affinity);
std::vector<SpreadConstraint> decode_spread_constraints(const Field& field, RulesOf source = RulesOf::kPod);
std::vector<Taint> decode_taints(const Field& field);
Toleration decode_toleration(const Field& field);
bool decode_may_preempt(const Field& preemption_policy);

/// Seconds since 1970, or kNeverCreated.
std::int64_t decode_time(const Field& field);
Symbol decode_namespace(const Field& metadata, Symbol default_namespace);

std::optional<IntOrPercent> decode_int_or_percent(const Field& field, std::int32_t most_percent);

}  // namespace berth
