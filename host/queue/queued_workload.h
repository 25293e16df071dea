#pragma once

#include "host/queue/demand.h"

namespace berth::queue {

struct Placement {
  const Pod* pod;
  NodeId node;
};

/// Times and spans in the queues are milliseconds.
inline constexpr std::int64_t kSecond = 1000;
inline std::int64_t from_seconds(std::int64_t seconds) {
  return seconds >= kNever / kSecond ? kNever : seconds * kSecond;
}
inline std::int64_t time_after(std::int64_t time, std::int64_t span) {
  return span >= kNever - std::max<std::int64_t>(time, 0) ? kNever : time + span;
}

/// A Job, a gang or a lone pod: what is admitted, and evicted, as a whole.
struct QueuedWorkload {
  /// The order within a queue: by priority, and then by age.
  using Rank = std::tuple<std::int64_t, std::int64_t, std::int64_t>;

  Symbol name_space;
  std::string_view name;
  MemberId queue = kNone;
  std::int32_t priority = 0;
  std::int64_t created = kNever;
  std::int64_t limit = kNever;
  std::int64_t number = 0;  ///< No other has it.
  const KueueWorkload* recorded = nullptr;

  // What it waits for.
  std::vector<const Pod*> pods;
  std::shared_ptr<const Demand> demand;

  // What it holds, once it is admitted.
  Usage usage;
  std::vector<Placement> placements;
  std::int64_t admitted = kNever;
  std::int64_t turn = 0;  ///< Of those that an Admitter admits, counted from 1.
  bool is_leaving = false;
  bool fails_at_deadline = false;     ///< Its own controller ends it.
  bool is_protected = false;          ///< It is no victim.
  mutable bool is_off_nodes = false;  ///< While a preemptor is tried without it.

  // How it was last admitted.
  Assignment assignment;
  std::vector<Decision> decisions;
  std::vector<QueuedWorkload*> victims;

  Rank rank() const { return {-std::int64_t{priority}, created, number}; }
  std::int64_t deadline() const { return time_after(admitted, limit); }
  std::string full_name() const {
    return name_space.empty() ? std::string(name) : std::string(name_space.text()).append("/").append(name);
  }
};

}  // namespace berth::queue
