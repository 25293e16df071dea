#pragma once

#include "host/model/int_or_percent.h"
#include "host/model/pod.h"
#include "host/model/submission.h"

namespace berth {

/// Where an object was read.
struct Origin {
  Symbol file;
  std::int32_t line = 0;  ///< 0 in JSON.

  std::string to_string() const { return std::string(file.text()) + (line > 0 ? ":" + std::to_string(line) : ""); }
};

/// How a workload replaces its pods when its template changes.
struct UpdateStrategy {
  enum class Type : std::uint8_t { kRollingUpdate, kRecreate, kOnDelete };

  Type type = Type::kRollingUpdate;
  IntOrPercent max_surge;
  IntOrPercent max_unavailable;
  std::int32_t partition = 0;
  bool is_paused = false;

  bool operator==(const UpdateStrategy&) const = default;
};

using IndexRanges = std::vector<std::pair<std::int64_t, std::int64_t>>;  ///< First and last.

/// What only a Job has.
struct JobRun {
  /// What its podFailurePolicy makes of a pod that is disrupted.
  enum class OnDisruption : std::uint8_t { kCount, kIgnore, kFailJob, kFailIndex };

  bool is_indexed = false;
  bool labels_pods = false;  ///< It adds its name to its pods' labels.
  std::int32_t pods_at_start = 0;
  IndexRanges closed_indexes;  ///< Those that have succeeded, or have failed for good, in order.
  std::int32_t backoff_limit = 0;
  std::optional<std::int32_t> backoff_limit_per_index;
  std::int32_t failed = 0;
  OnDisruption on_disruption = OnDisruption::kCount;
};

/// An object that makes pods.
struct Workload {
  Symbol name_space;
  Owner id;
  Owner owner;
  Symbol kind;  ///< As its manifest has it. A CronJob's id is that of a Job.
  Origin origin;
  bool from_server = false;  ///< It has a uid, and the user has not changed it.
  bool name_is_prefix = false;
  bool terminating = false;
  std::int64_t created = kNeverCreated;

  std::int32_t replicas = 0;  ///< The pods that should be active. Unused for a DaemonSet.
  bool states_replicas = true;
  LabelSelector selector;
  UpdateStrategy strategy;
  std::int32_t first_ordinal = 0;
  bool is_ordered = false;  ///< A StatefulSet's OrderedReady.
  JobRun job;
  Submission submission;
  std::int32_t suspended_replicas = 0;  ///< Those that a suspended one from the server would have.
  Symbol resource;                      ///< The operator's resource of which this is one set of pods.

  // Its template.
  Labels pod_labels;
  std::shared_ptr<const PodSpec> pod_spec;  ///< Null if the input does not show it.
  Symbol pod_node;
  Symbol gang;
  Symbol gang_role;
  std::int32_t gang_minimum = 0;  ///< Its pods are a gang for which Volcano makes the PodGroup.
  EvictionMark mark = EvictionMark::kNone;
  OriginalPtr original;
  std::size_t digest = 0;  ///< Of the fields that have no bearing on placement, but start a rollout all the same.
  Symbol restarted_at;
  /// What its controller's labels tell this template or this Job apart by. Empty unless the server has said.
  Symbol revision;
  FailurePtr refusal;  ///< If set, it gets no pods.

  // What the rest of the input says of it.
  std::size_t position = 0;                  ///< The number of pods that came before it.
  std::shared_ptr<const Workload> previous;  ///< The first copy, if it was given again.
  bool is_scaled = false;
  bool is_changed = false;  ///< Its pods are to get another template.
  Symbol replica_set;       ///< A Deployment's, for its present template.

  /// Whether its controller must be played to the end, and not merely asked for the pods that are missing.
  bool is_played() const { return is_scaled || is_changed; }
  /// Gives it, and its first copy, the spec that `change` makes of theirs.
  template <class Change>
  void change_specs(const Change& change) {
    pod_spec = change(pod_spec);
    if (!previous) return;
    auto first = std::make_shared<Workload>(*previous);
    first->pod_spec = change(first->pod_spec);
    previous = std::move(first);
  }
  bool has_template_of(const Workload& other) const;
  std::string full_name() const;
  /// "app.yaml:12: Deployment shop/web".
  std::string describe() const;
};

/// Empty for kNone and kOther.
std::string_view kind_name(OwnerKind kind);
/// kOther for a kind that is not built in.
OwnerKind owner_kind(std::string_view group, std::string_view name);
/// From any of kubectl's spellings, such as deploy, Deployment or deployments.apps.
std::optional<OwnerKind> parse_kind(std::string_view word);

}  // namespace berth
