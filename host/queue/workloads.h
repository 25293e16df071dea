#pragma once

#include <absl/container/node_hash_map.h>

#include "host/queue/admitter.h"
#include "host/queue/membership.h"

namespace berth::queue {

/// Makes workloads of the pods that are in a state, and of those that are pending. So the usage of every quota is
/// rebuilt from what is bound, and nothing else needs to be stored.
class Workloads {
 public:
  /// What a caller knows of a pod beyond its object.
  struct PodNotes {
    Symbol flavors;
    bool is_protected = false;
    FailurePtr refusal;
  };
  struct Options {
    std::int64_t now;
    std::function<PodNotes(const Pod&)> notes_on = [](const Pod& /*pod*/) { return PodNotes{}; };
    /// A Job's pods appear one by one, so it waits until it has them all, and keeps the quota of those that it lacks.
    bool is_live = false;
    /// When a running workload was admitted, if the caller knows. Its oldest pods may have ended.
    std::function<std::int64_t(const QueuedWorkload&)> admitted_at = [](const QueuedWorkload& /*running*/) {
      return kNever;
    };
  };
  /// The pending pods of a workload that is running.
  struct Rest {
    QueuedWorkload* running;
    QueuedWorkload* pending;
    bool needs_quota;
  };

  /// The tree's fallback queue, if it has one, takes the Jobs and the pods with a time limit that name no queue.
  Workloads(const QuotaTree& tree, const ClusterState& state, const SchedulerConfig& config, Options options)
      : tree_(tree), state_(state), config_(config), options_(std::move(options)) {}

  void add_all_bound();
  /// After the bound ones. The pod, or another of its gang, must be in a queue.
  void add_pending(const Pod& pod);
  /// Once all pods are added: gives each workload its queue and its demand.
  void prepare();
  /// The rests are left to the caller.
  void give_to(Admitter& admitter) const;

  /// Those that are refused for good have a demand that says why, and are in no backlog.
  std::span<QueuedWorkload* const> waiting() const { return waiting_; }
  /// Those that have their quota come first.
  std::span<const Rest> rests() const { return rests_; }
  std::int64_t count() const { return count_; }

  /// The ClusterQueue, or why there is none for a workload that is submitted so.
  std::variant<MemberId, FailurePtr> find_queue(Symbol name_space, Symbol local_queue) const;
  /// Gives a workload that has its pods and its queue a demand, which it shares with its like.
  void set_demand(QueuedWorkload& workload);
  void forget_unused_demands();

 private:
  struct Entry : QueuedWorkload {
    Membership membership;
    std::vector<Symbol> flavors;  ///< That its bound pods have.
    FailurePtr refusal;
  };
  enum class Part : std::uint8_t { kRunning, kLeaving, kPending };

  bool is_in_a_queue(const Membership& membership, const Pod& pod) const;
  void add_bound(const Pod& pod, NodeId node);
  Entry& new_entry();
  Entry& entry_for(const Membership& membership, const Pod& pod, Part part);
  MemberId queue_of_running(const Membership& membership, Symbol name_space) const;
  Entry& running_entry(const KueueWorkload& recorded);
  void add_usage(Entry& running, const Pod& pod, NodeId node, Symbol flavors);
  FailurePtr find_refusal(const Entry& waiting) const;
  void prepare_waiting(Entry& waiting);
  Entry* running_part_of(const Entry& rest);
  Usage usage_of_bound(const Entry& recorded);
  bool draw_on_record(Entry& recorded, const Usage& wanted);
  void prepare_rest(Entry& rest, Entry& running);
  void prepare_running(Entry& running);

  const QuotaTree& tree_;
  const ClusterState& state_;
  const SchedulerConfig& config_;
  Options options_;
  std::vector<AlignedVector<Entry>> blocks_;  ///< None grows, so entries stay where they are.
  std::int64_t count_ = 0;
  absl::flat_hash_map<std::pair<OwnerKey, Part>, Entry*> by_key_;
  absl::flat_hash_map<const KueueWorkload*, Entry*> by_record_;
  absl::flat_hash_map<std::tuple<MemberId, const PodTemplate*, std::size_t>, std::shared_ptr<const Demand>> demands_;
  std::vector<Entry*> running_;
  std::vector<Entry*> pending_;
  std::vector<QueuedWorkload*> waiting_;
  std::vector<Rest> rests_;
};

}  // namespace berth::queue
