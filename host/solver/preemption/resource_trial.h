#pragma once

#include "host/rules/victims.h"
#include "host/solver/preemption/potential_victims.h"

namespace berth {

/// What some pods ask of one column.
struct Bracket {
  Column column;
  std::int64_t least;
  std::int64_t most;

  bool operator==(const Bracket&) const = default;
  auto fields() const { return std::tie(column, least, most); }
};
using Brackets = absl::InlinedVector<Bracket, 4>;

/// What evictions would cost on a node where only resources are lacking, for any request within some brackets.
class ResourceTrial {
 public:
  using Brief = PotentialVictims::Brief;

  ResourceTrial(const PotentialVictims& victims, std::span<const Brief> reprieve_order, const Brackets& brackets,
                const Tables& tables, NodeId node);

  /// No request costs less. It looks only at the last few victims.
  EvictionCost rough_floor() const;
  /// The least that any request costs, unless finding that takes too long. For one request it is the cost.
  EvictionCost floor();

  // For choose_victims().
  void move(const Brief& victim, int pods) {
    for (Need& need : needs_) need.lacking += pods * victims_.takes(victim, need.column);
  }
  bool passes() const {
    return std::ranges::all_of(needs_, [](const Need& need) { return need.lacking <= 0; });
  }

 private:
  struct Need {
    Column column;
    std::int64_t lacking;
    std::int64_t most_lacking;
  };
  using Needs = absl::InlinedVector<Need, 4>;

  std::size_t shortest_tail(const Needs& needs, std::int64_t Need::*lacking) const;
  EvictionCost least_from(const Needs& request);

  const PotentialVictims& victims_;
  std::span<const Brief> order_;
  Needs smallest_;
  Needs needs_;  ///< Of the request that is being tried.
  int tries_left_ = 16;
};

}  // namespace berth
