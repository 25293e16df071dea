// A pod, reduced to what bears on scheduling. Replicas share their template and its spec.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "host/base/text.h"
#include "host/model/devices.h"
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
  std::vector<PodClaim> claims;
  Symbol scheduler_name = names::kDefaultScheduler;
  bool gated = false;
  bool is_gated_by_kueue_alone = false;
  bool resize_infeasible = false;

  std::uint8_t needed_features = 0;  ///< See NodeFeature.
  bool skips_scheduler = false;      ///< Its template names a node, so only the kubelet judges it.

  // Read by admission and controllers only.
  ResourceList pod_limits;
  Symbol priority_class;
  Symbol runtime_class;
  std::optional<std::int32_t> stated_priority;
  std::optional<bool> stated_may_preempt;
  bool host_network = false;
  bool has_empty_dir = false;
  bool has_deadline = false;

  /// Whether the node meets the node selector and the required node affinity.
  bool selects(const Node& node) const {
    return has_all(node.labels, node_selector) && node_affinity.admits(node.name, node.labels);
  }

  bool finds_its_features(const Node& node) const { return (needed_features & ~node.features) == 0; }
  std::int32_t container_count() const { return static_cast<std::int32_t>(containers.size() + init_containers.size()); }

  bool operator==(const PodSpec&) const = default;
  auto fields() const {
    return std::tie(containers, init_containers, pod_requests, host_ports, node_selector, node_affinity, tolerations,
                    spread, pod_affinity, volumes, claims, stated_priority);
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

struct Failure;
using FailurePtr = std::shared_ptr<const Failure>;

struct PodTemplate {
  Symbol name_space;
  Labels labels;
  Owner owner;
  std::shared_ptr<const PodSpec> spec;
  std::int32_t priority = 0;
  bool may_preempt = true;
  Symbol gang;  ///< The name of its PodGroup.
  OriginalPtr original;
  Symbol gang_role;
  /// Why the pod does not exist. It is listed all the same, and is never tried.
  FailurePtr refusal;
  /// The claims that were made with the pod, and are not in the cluster's storage yet.
  std::shared_ptr<const std::vector<VolumeClaim>> new_claims;
  EvictionMark mark = EvictionMark::kNone;
  bool asks_for_topology = false;  ///< Through Kueue's annotations.
  std::int32_t group_size = 0;     ///< Of its pod group in Kueue.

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

/// When a new pod reaches the queue, beside those that are made for the same cause.
enum class QueueEntry : std::uint8_t {
  kFirst,  ///< It comes with its node, or names it.
  kInTurn,
  kLate,  ///< A Job waits ten seconds or more before it replaces a pod.
};

/// A template of its own, which `change` has been applied to.
template <class Change>
TemplatePtr changed_template(PodTemplate from, const Change& change) {
  change(from);
  return std::make_shared<const PodTemplate>(std::move(from));
}

/// Of a StatefulSet's pod, which is named SET-ORDINAL.
inline std::optional<std::int64_t> parse_ordinal(std::string_view pod, Symbol set) {
  const std::size_t dash = pod.rfind('-');
  return dash != std::string_view::npos && pod.substr(0, dash) == set.text() ? parse_integer(pod.substr(dash + 1))
                                                                             : std::nullopt;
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
  bool has_succeeded = false;
  bool is_outdated = false;  ///< Its workload has another template by now.
  bool is_ordered = false;   ///< It is made only once its StatefulSet's lower ordinals have nodes.
  bool is_failing = false;   ///< Its containers crash or cannot start, as those of its like will.
  bool replaces_victim = false;
  bool predates_change = false;    ///< It would be pending even without the user's manifests and what-ifs.
  Health health = Health::kReady;  ///< For a pod with no node, what it will be on one.
  QueueEntry entry = QueueEntry::kInTurn;
  Symbol nominated;
  std::int64_t started = kNeverCreated;
  std::size_t uid = 0;  ///< See digest_uid().
  Symbol displaced_from;
  std::int64_t displaced_after_seconds = 0;
  /// By entry, the ResourceClaims that its status names. An empty name says that the entry needs none.
  std::shared_ptr<const Labels> claim_names;
  Symbol flavors;  ///< Those in which berth has admitted it, with commas between.

  const PodSpec& spec() const { return *pod_template->spec; }
  std::string full_name() const { return std::string(pod_template->name_space.text()) + '/' + name; }
  bool holds_node() const { return !node.empty() && !finished; }
  /// It comes and goes with its node, and never moves.
  bool belongs_to_node() const { return is_mirror || pod_template->owner.kind == OwnerKind::kDaemonSet; }
  std::optional<std::int64_t> ordinal() const { return parse_ordinal(name, pod_template->owner.name); }
  bool is_active() const { return !finished && !terminating; }
  bool is_pending() const { return node.empty() && is_active(); }
};

/// Gives each pod the spec that `change` makes of its own. Pods that shared a template still do.
template <class Pods, class Change>
void change_specs(Pods&& pods, const Change& change) {
  absl::flat_hash_map<TemplatePtr, TemplatePtr> changed;
  for (Pod& pod : pods) {
    const auto [entry, is_new] = changed.try_emplace(pod.pod_template, pod.pod_template);
    if (const auto spec = is_new ? change(pod.pod_template->spec) : nullptr; spec && spec != pod.pod_template->spec)
      entry->second = changed_template(*pod.pod_template, [&](PodTemplate& own) { own.spec = spec; });
    pod.pod_template = entry->second;
  }
}

/// A PodGroup's namespace and name.
using GangKey = std::pair<Symbol, Symbol>;
inline GangKey gang_key(const Pod& pod) { return {pod.pod_template->name_space, pod.pod_template->gang}; }

/// With a template of its own, so that pods like it do not share its fate. Null takes a refusal away.
inline Pod with_refusal(Pod pod, const FailurePtr& refusal) {
  pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& own) { own.refusal = refusal; });
  return pod;
}

}  // namespace berth
