#pragma once

#include <array>
#include <functional>

#include "host/live/decider.h"
#include "host/live/metrics.h"

namespace berth::live {

/// Decides for each pod that another scheduler binds or gives up on, in the cluster as it was just before, and
/// says how the two compare. It has no way to write.
class DryRun final : Cache::Observer {
 public:
  using Print = std::function<void(const std::string& line)>;

  DryRun(Cache& cache, Decider& decider, Metrics& metrics, Print print);
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;
  /// Prints the totals.
  ~DryRun();

 private:
  enum Verdict : std::uint8_t { kAgree, kTie, kDisagree, kNotModelled, kVerdictCount };

  void pod_is_pending(CachedPod& pod, bool is_redefined, Time received) override;
  void pod_stops_pending(CachedPod& pod, Symbol node) override;
  void handle_event(const ClusterEvent& /*event*/) override {}
  void settled() override {}

  /// `theirs` is empty if the other scheduler found no node.
  void compare(CachedPod& pod, Symbol theirs);
  std::pair<Verdict, std::string> judge(CachedPod& pod, Symbol theirs);

  Cache& cache_;
  Decider& decider_;
  Metrics& metrics_;
  Print print_;
  absl::flat_hash_set<const CachedPod*> refused_;
  std::array<std::int64_t, kVerdictCount> counts_{};
};

}  // namespace berth::live
