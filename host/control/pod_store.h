#pragma once

#include <absl/container/flat_hash_set.h>

#include <bitset>
#include <climits>
#include <deque>

#include "host/control/pod_factory.h"
#include "host/control/quotas.h"

namespace berth::control {

inline constexpr std::int64_t kMaxNewPods = 10'000'000;

/// What controllers work out once for a cluster, which must not change meanwhile. One thread uses it at a time.
struct Context {
  explicit Context(const Cluster& of)
      : cluster(of), index(of), factory(of, index), quotas(QuotaLedger::by_namespace(of)) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const Cluster& cluster;
  WorkloadIndex index;
  PodFactory factory;
  QuotaLedger::ByNamespace quotas;
};

enum class Phase : std::uint8_t {
  kGone,
  kWaiting,  ///< Its StatefulSet has not come to it.
  kRefused,  ///< Its controller wants it, and cannot make it.
  kPending,
  kUnschedulable,
  kNotReady,
  kReady,
};

inline bool exists(Phase phase) { return phase >= Phase::kPending; }
inline bool has_node(Phase phase) { return phase >= Phase::kNotReady; }

/// The pods as the API server would hold them: the cluster's, with what has been made, bound and deleted since.
/// The cluster itself stays as it is, so that many stores can start from it.
class PodStore {
 public:
  struct Deletion {
    const Pod* pod;
    Symbol node;  ///< Empty if it had none.
  };
  struct Changes {
    std::vector<const Pod*> created;
    std::vector<Deletion> deleted;
  };

  explicit PodStore(Context& context) : context_(context), quotas_(context.quotas) {}

  Context& context() const { return context_; }
  const QuotaLedger& quotas() const { return quotas_; }

  Phase phase(const Pod& pod) const;
  Symbol node_of(const Pod& pod) const;
  /// Why it has no node. Null if that is not known.
  FailurePtr failure_of(const Pod& pod) const;
  bool has_made(const Pod& pod) const;
  /// Those that are not gone, the cluster's first.
  std::vector<const Pod*> pods_of(const Workload& top) const;
  /// In order, the gone ones too.
  std::span<const Pod* const> made_for(const Workload& top) const;

  /// Throws std::length_error if so many more pods would pass the limit.
  void expect_room_for(std::int64_t pods) const;
  /// False if some pod has the name, or was given it.
  bool take_name(Symbol name_space, const std::string& name);
  /// The first free one of NAME-0, NAME-1, ...
  std::string next_name(const Workload& top);

  /// A pod that is over a quota is kept, with a refusal. `forerunner` is the gone pod whose place it takes, or null.
  const Pod& create(Pod pod, const Pod* forerunner = nullptr);
  /// For a controller. It is among the changes.
  void remove(const Pod& pod);
  /// For a pod that someone else has deleted.
  void forget(const Pod& pod);
  void record(const Decision& decision);
  /// The pods that the next changes will have.
  std::span<const Pod* const> unreported() const { return changes_.created; }
  Changes take_changes();

  /// Makes all this so in the cluster, or in a copy of it. The store is of no use afterwards.
  void commit(Cluster& cluster) &&;

 private:
  struct Status {
    Symbol node;
    FailurePtr failure;
    bool is_gone = false;
    Symbol flavors;
  };
  struct Made {
    Pod pod;
    std::size_t position;  ///< Among the cluster's pods.
    bool takes_place;      ///< Of the pod that is there. Otherwise it goes before it.
  };

  Status& status(const Pod& pod) { return statuses_.try_emplace(&pod, Status{pod.node}).first->second; }
  std::vector<Pod> merge_into(std::vector<Pod> pods);

  Context& context_;
  QuotaLedger quotas_;
  std::deque<Made> made_;
  absl::flat_hash_map<const Pod*, Status> statuses_;
  absl::flat_hash_map<const Pod*, const Made*> replacements_;  ///< Those that take a place.
  absl::flat_hash_map<const Workload*, std::vector<const Pod*>> made_for_;
  absl::flat_hash_map<const Workload*, std::int64_t> next_numbers_;
  absl::flat_hash_set<std::size_t> names_;  ///< Digests of the names in use that start with one of these:
  std::bitset<UCHAR_MAX + 1> listed_initials_;
  Changes changes_;
};

}  // namespace berth::control
