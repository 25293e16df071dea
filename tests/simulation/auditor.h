#pragma once

#include "tests/simulation/process.h"

namespace berth::simulation {

inline constexpr int kGangSize = 3;
inline constexpr int kTopPriority = 100;

/// Judges berth from the API server's records alone.
class Auditor {
 public:
  explicit Auditor(FakeApi& api) : api_(api) {}

  /// For Network::on_write.
  Task watch_write(const Process& sender, const kube::Request& request);
  void check_bind(const FakePod& pod, const std::string& node);
  void check_eviction(const FakePod& pod);
  /// To be called every second while nothing is wrong but one replica's own connections. A leader that has work
  /// must make progress or step down, and must not claim to be ready meanwhile.
  void check_progress(const Process& replica, Time now);
  /// What a scheduler still has to do. Empty if nothing.
  std::string unfinished_work() const;

  std::vector<std::string> faults;

 private:
  /// Beside the node's pods for which `counts` holds.
  template <class Counts>
  bool fits(const FakePod& pod, const std::string& node, const Counts& counts) const;

  FakeApi& api_;
  std::optional<Time> idle_since_;
  std::string idle_with_;
  /// What the sender of the write that is being applied had seen, and the server's version then.
  Version pods_seen_ = 0;
  Version nodes_seen_ = 0;
  Version sent_at_ = 0;
};

}  // namespace berth::simulation
