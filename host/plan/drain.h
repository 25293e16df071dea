// What `kubectl drain` would do, and where the pods would go.
#pragma once

#include "host/plan/engine.h"

namespace berth::plan {

struct DrainOptions {
  std::vector<std::string> nodes;
  std::string selector;
  std::string pod_selector;
  bool force = false;
  bool ignore_daemon_sets = false;
  bool delete_empty_dir_data = false;
  bool disable_eviction = false;
};

struct DrainPlan {
  struct Note {
    const Pod* pod;
    std::string reason;
    std::string_view flag;  ///< That would lift a block.
  };

  std::vector<Symbol> nodes;
  std::vector<Decision> decisions;
  std::vector<Note> blocked;
  std::vector<Note> skipped;
  /// Pods that stay only because another pod blocks their node.
  std::vector<Note> held;
  /// Pods that leave, but only once a replacement for another is ready.
  std::vector<Note> slowed;
};

/// Also cordons the cluster's nodes and displaces its pods. Throws InputError.
DrainPlan plan_drain(const DrainOptions& options, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
