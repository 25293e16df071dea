// What `kubectl drain` would do, and where the pods would go.
#pragma once

#include "host/plan/play.h"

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
    Symbol node;
    std::string reason;
    std::string_view flag;  ///< That would lift a block.
  };

  std::vector<Symbol> nodes;
  PlayResult played;
  std::vector<Note> blocked;
  std::vector<Note> skipped;
  /// Pods that stay only because another pod blocks their node.
  std::vector<Note> held;
  /// Pods that leave, but only once a replacement for another is ready.
  std::vector<Note> slowed;
  /// Replacements that are put on a drained node again, as their templates name it or tolerate a cordon.
  std::vector<const Decision*> returned() const;
};

/// Those that are named, in order, or those that the selector matches, by name. Throws InputError.
std::vector<Symbol> nodes_to_drain(const DrainOptions& options, const Cluster& cluster);

/// Also cordons the cluster's nodes. Throws InputError.
DrainPlan plan_drain(const DrainOptions& options, Cluster& cluster, const Engine& engine);

}  // namespace berth::plan
