#pragma once

#include <memory>

#include "cpu_fallback/cpu_backend.h"
#include "host/live/replica.h"
#include "tests/simulation/fake_api.h"
#include "tests/simulation/timeline.h"

namespace berth::simulation {

class Process;

/// What lies between the replicas and the API server.
struct Network {
  Timeline& timeline;
  FakeApi& api;
  int fault_percent = 0;
  Time down_until;
  Time flooded_until;
  /// Called as a replica sends a write. What it gives is called just before the server applies it.
  std::function<Task(const Process&, const kube::Request&)> on_write;
};

/// A replica of the production code, with three simulated threads. Destroying it is kill -9.
class Process {
 public:
  Process(Network& network, const SchedulerConfig& config, const live::SchedulerOptions& options);
  ~Process();

  void freeze(Duration length) { frozen_until_ = network_.timeline.now() + length; }
  /// As by a balancer: its requests for the Lease go through, and these others are never answered.
  enum class Loss : std::uint8_t { kReads, kWrites };
  void cut_off(Loss loss, Duration length) { cut_until_[loss] = network_.timeline.now() + length; }
  bool is_ready() const { return replica_->is_ready(network_.timeline.now()); }
  void terminate(const Task& done) { replica_->stop(done); }

  const std::string& identity() const { return identity_; }
  /// The latest version of the collection that has had time to reach the scheduling thread.
  Version has_seen(const std::string& collection) const {
    return seen_.contains(collection) ? seen_.at(collection) : 0;
  }

 private:
  class Thread;

  /// Runs the task unless the process has died, and not while it is frozen.
  void at(Time due, Task task);
  void note_delivered(const std::string& collection, Version version);

  Network& network_;
  std::string identity_;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  Time frozen_until_;
  std::map<Loss, Time> cut_until_;
  std::vector<Task> overdue_;
  std::map<std::string, Version> seen_;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::unique_ptr<Backend> backend_ = make_cpu_backend(InstructionSet::kPortable);
  live::Metrics metrics_;
  live::Decider decider_;
  std::optional<live::Replica> replica_;
};

}  // namespace berth::simulation
