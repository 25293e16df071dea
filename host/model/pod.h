// A pod, reduced to what bears on scheduling. Replicas share their template and its spec.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "host/model/node.h"
#include "host/model/selector.h"
#include "host/model/storage.h"

namespace berth {

enum class Protocol : std::uint8_t { kTcp, kUdp, kSctp };

struct HostPort {
  Symbol address = names::kAnyAddress;
  Protocol protocol = Protocol::kTcp;
  std::int32_t port = 0;

  bool conflicts_with(const HostPort& other) const {
    return port == other.port && protocol == other.protocol &&
           (address == other.address || address == names::kAnyAddress || other.address == names::kAnyAddress);
  }

  bool operator==(const HostPort&) const = default;
  auto fields() const { return std::tie(address, protocol, port); }
};

struct Container {
  Symbol image;  ///< With `:latest` if it named no tag.
  ResourceList requests;
  ResourceList limits;
  /// What the kubelet reports that it holds, which differs from `requests` during a resize.
  std::optional<ResourceList> held;
  bool is_sidecar = false;

  bool operator==(const Container&) const = default;
  auto fields() const { return std::tie(image, requests, limits, held); }
};

struct SpreadConstraint {
  Symbol topology_key;
  std::optional<LabelSelector> selector;
  std::vector<Symbol> match_label_keys;
  std::int32_t max_skew = 1;
  std::int32_t min_domains = 1;
  bool hard = false;
  bool honors_affinity = true;
  bool honors_taints = false;

  bool operator==(const SpreadConstraint&) const = default;
  auto fields() const {
    return std::tie(topology_key, selector, match_label_keys, max_skew, min_domains, hard, honors_affinity,
                    honors_taints);
  }
};

/// A term of pod affinity or anti-affinity.
struct AffinityTerm {
  Symbol topology_key;
  std::optional<LabelSelector> selector;
  std::vector<Symbol> namespaces;
  std::optional<LabelSelector> namespace_selector;
  std::vector<Symbol> match_label_keys;
  std::vector<Symbol> mismatch_label_keys;
  bool repels = false;
  std::int32_t weight = 0;  ///< 0 if the term is required.

  bool required() const { return weight == 0; }
  std::int32_t signed_weight() const { return repels ? -weight : weight; }

  bool operator==(const AffinityTerm&) const = default;
  auto fields() const {
    return std::tie(topology_key, selector, namespaces, namespace_selector, match_label_keys, mismatch_label_keys,
                    repels, weight);
  }
};

struct PodSpec {
  std::vector<Container> containers;
  std::vector<Container> init_containers;
  ResourceList pod_requests;
  ResourceList overhead;
  std::vector<HostPort> host_ports;  ///< Of containers and sidecars.

  Labels node_selector;
  NodeAffinity node_affinity;
  std::vector<Toleration> tolerations;
  std::vector<SpreadConstraint> spread;
  std::vector<AffinityTerm> pod_affinity;

  std::vector<Volume> volumes;
  Symbol scheduler_name = names::kDefaultScheduler;
  bool gated = false;
  bool resize_infeasible = false;

  bool has_resource_claims = false;

  // Read by admission and controllers only.
  ResourceList pod_limits;
  Symbol priority_class;
  Symbol runtime_class;
  std::optional<std::int32_t> stated_priority;
  std::optional<bool> stated_may_preempt;
  bool host_network = false;
  bool has_empty_dir = false;

  /// Whether the node meets the node selector and the required node affinity.
  bool selects(const Node& node) const {
    return has_all(node.labels, node_selector) && node_affinity.admits(node.name, node.labels);
  }

  std::int32_t container_count() const { return static_cast<std::int32_t>(containers.size() + init_containers.size()); }

  bool operator==(const PodSpec&) const = default;
  auto fields() const {
    return std::tie(containers, init_containers, pod_requests, host_ports, node_selector, node_affinity, tolerations,
                    spread, pod_affinity, volumes, stated_priority);
  }
};

enum class OwnerKind : std::uint8_t {
  kNone,
  kOther,
  kDeployment,
  kReplicaSet,
  kReplicationController,
  kStatefulSet,
  kDaemonSet,
  kJob,
};

/// An object's controller, in the object's own namespace.
struct Owner {
  OwnerKind kind = OwnerKind::kNone;
  Symbol name;

  bool operator==(const Owner&) const = default;
  auto fields() const { return std::tie(kind, name); }
};

struct PodTemplate {
  Symbol name_space;
  Labels labels;
  Owner owner;
  std::shared_ptr<const PodSpec> spec;
  std::int32_t priority = 0;
  bool may_preempt = true;
  Symbol gang;  ///< The name of its PodGroup.
  OriginalPtr original;

  bool operator==(const PodTemplate&) const = default;
  auto fields() const { return std::tie(name_space, labels, owner, spec, gang, original); }
};

using TemplatePtr = std::shared_ptr<const PodTemplate>;

inline constexpr std::int64_t kNeverCreated = std::numeric_limits<std::int64_t>::max();

/// A pod's number among those that hold a node.
using PodId = std::int32_t;
inline constexpr PodId kNoPod = -1;

/// In the order in which a controller sheds pods.
enum class Health : std::uint8_t { kStarting, kNotReady, kReady };

/// A template of its own, which `change` has been applied to.
template <class Change>
TemplatePtr changed_template(PodTemplate from, const Change& change) {
  change(from);
  return std::make_shared<const PodTemplate>(std::move(from));
}

struct Pod {
  std::string name;
  TemplatePtr pod_template;
  Symbol node;
  std::int64_t created = kNeverCreated;  ///< Seconds since 1970.
  bool finished = false;
  bool terminating = false;
  bool preempted = false;  ///< A scheduler has chosen it as a victim.
  bool is_mirror = false;
  bool is_what_if = false;  ///< A what-if or a rollout has made, displaced or ended it.
  Health health = Health::kReady;
  Symbol nominated;
  std::int64_t started = kNeverCreated;
  std::size_t uid = 0;  ///< See digest_uid().
  Symbol displaced_from;
  std::int64_t displaced_after_seconds = 0;

  const PodSpec& spec() const { return *pod_template->spec; }
  std::string full_name() const { return std::string(pod_template->name_space.text()) + '/' + name; }
  bool holds_node() const { return !node.empty() && !finished; }
  /// It comes and goes with its node, and never moves.
  bool belongs_to_node() const { return is_mirror || pod_template->owner.kind == OwnerKind::kDaemonSet; }
  bool is_active() const { return !finished && !terminating; }
  bool is_pending() const { return node.empty() && is_active(); }
};

/// A PodGroup's namespace and name.
using GangKey = std::pair<Symbol, Symbol>;
inline GangKey gang_key(const Pod& pod) { return {pod.pod_template->name_space, pod.pod_template->gang}; }

}  // namespace berth
