#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/encode/cluster_state.h"
#include "host/model/decision.h"
#include "host/solver/options.h"
#include "kernels/backend.h"

namespace berth {

class EncodedQueue;
class Reserve;

/// Added up over calls. The rest of a solve is encoding.
struct StageSeconds {
  double match = 0;
  double reserve = 0;
};

/// Places pods exactly as if each were scheduled alone, in turn, over every node.
class Solver {
 public:
  Solver(const SchedulerConfig& config, Backend& backend, const HostKernels& host, SolverOptions options = {})
      : config_(config), backend_(backend), host_(host), options_(std::move(options)) {}

  /// Tries each pod once, and adds those that fit to the state. They go, and their decisions come, in
  /// the order given, except that a gang's members follow its first.
  /// `bystanders` are pending pods that are not tried, but keep their nominated nodes.
  std::vector<Decision> place(std::span<const Pod* const> pods, ClusterState& state,
                              std::span<const Pod* const> bystanders = {});

  const StageSeconds& seconds() const { return seconds_; }
  const SchedulerConfig& config() const { return config_; }

 private:
  friend class Session;

  Reserve reserve_for(std::span<const Pod* const> pods, const EncodedQueue& queue, ClusterState& state,
                      bool is_in_order) const;

  const SchedulerConfig& config_;
  Backend& backend_;
  const HostKernels& host_;
  SolverOptions options_;
  StageSeconds seconds_;
};

}  // namespace berth
