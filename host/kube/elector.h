#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "host/base/json.h"
#include "host/kube/loop.h"
#include "host/model/scheduler_config.h"

namespace berth::kube {

/// Campaigns for a Lease, and renews it.
class Elector {
 public:
  /// Called on the elector's loop after each round, and when the Lease is lost. `trouble` is usually empty.
  using OnLeadership = std::function<void(bool leads, const std::string& trouble)>;

  /// Asked on the elector's loop before each round. Unless it is empty, the replica may not lead.
  using Unfitness = std::function<std::string_view()>;

  Elector(Loop& loop, LeaseTerms terms, std::string identity, Unfitness unfitness, OnLeadership on_leadership)
      : loop_(loop),
        terms_(std::move(terms)),
        identity_(std::move(identity)),
        unfitness_(std::move(unfitness)),
        on_leadership_(std::move(on_leadership)) {}

  void campaign();
  /// Stops campaigning, and lets another replica lead at once.
  void release(Task done);
  /// From any thread. It needs no news to turn false, so it holds for a process that was frozen.
  bool leads(Time now) const { return now < leads_until_.load(); }

 private:
  struct Record {
    std::string version;
    std::string holder;
    Duration duration{};
    std::int64_t transitions = 0;
    std::string json = "{}";
  };

  static std::optional<Record> decode(const Reply& reply);
  std::string path(bool of_lease) const;
  void consider(const Reply& reply, Time began);
  void claim(const Record& record, Time began);
  Request write(const Record& record, const Json& spec, Duration timeout) const;
  void hand_over(Task done);
  void end_round(const std::string& trouble);
  void step_down(const std::string& why);

  Loop& loop_;
  LeaseTerms terms_;
  std::string identity_;
  Unfitness unfitness_;
  OnLeadership on_leadership_;
  std::atomic<Time> leads_until_{};
  bool is_leader_ = false;
  std::string seen_version_;
  Time seen_at_;
  CancelHandle round_;
  CancelHandle deadline_;
};

}  // namespace berth::kube
