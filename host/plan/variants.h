#pragma once

#include "host/model/scheduler_config.h"
#include "host/plan/what_if.h"

namespace berth::plan {

inline constexpr std::int64_t kMaxVariants = 1'000'000;

/// The flags that set one replay of the queue apart from another, as on the command line.
struct VariantFlags {
  std::vector<std::string> configs;
  std::vector<std::string> weights;  ///< PLUGIN=N
  WhatIf what_if;
  std::uint64_t shuffle = 0;
  std::vector<std::string> scales;  ///< Only for words(), since loading has applied them.
  std::string rules;                ///< Likewise.
  bool admits_queues = true;        ///< Likewise.
  bool backfill = false;            ///< Likewise.

  /// The words that make `place` do the same.
  std::vector<std::string> words() const;
};

/// Replaces the weights in every profile that has those plugins score. Throws InputError.
void apply_weights(std::span<const std::string> weights, SchedulerConfig& config);

/// Every combination of some configurations, of the ranges A..B[:STEP] in --weight and --add-nodes, and of some
/// orders. They are numbered with the orders changing fastest, and the nodes slowest.
class VariantSpace {
 public:
  /// `shuffles` stands for the seeds from 1 on, unless it is 0. Throws InputError.
  VariantSpace(VariantFlags flags, std::int64_t shuffles);

  std::size_t size() const { return size_; }
  std::size_t orders() const { return std::max<std::size_t>(shuffles_, 1); }
  /// Its flags have no ranges, and at most one configuration.
  VariantFlags at(std::size_t index) const;
  std::uint64_t seed_of(std::size_t index) const { return shuffles_ > 0 ? index % shuffles_ + 1 : flags_.shuffle; }
  /// For each --add-nodes.
  std::vector<std::int64_t> nodes_added(std::size_t index) const;
  std::size_t config_of(std::size_t index) const { return index / orders() % configs(); }
  std::size_t configs() const { return std::max<std::size_t>(flags_.configs.size(), 1); }

 private:
  struct Axis {
    std::string name;
    std::int64_t first;
    std::int64_t step;
    std::int64_t count;
  };

  Axis add_axis(std::string_view flag, std::string_view value);
  /// The numbers of the weights, after those of the nodes.
  std::vector<std::int64_t> numbers_at(std::size_t index) const;
  void multiply(std::int64_t count);

  VariantFlags flags_;
  std::size_t shuffles_;
  std::size_t size_ = 1;
  std::vector<Axis> axes_;  ///< Those of the nodes, and then of the weights.
};

}  // namespace berth::plan
