#pragma once

#include "host/encode/ids.h"
#include "host/rules/ordinal_order.h"

namespace berth {

/// Decides for the first so many pods of the order. `on_turn` is told each position before its pod or gang is tried.
template <class OnTurn>
std::vector<Decision> place_in_order(const GangOrder& order, std::int32_t pods, const SchedulerConfig& config,
                                     GangTarget& target, const OnTurn& on_turn) {
  std::vector<Decision> decisions;
  decisions.reserve(pods);
  OrdinalOrder ordinals;
  auto turn = order.turns.begin();
  for (std::int32_t position = 0; position < pods; position = next_id(decisions)) {
    on_turn(position);
    if (turn != order.turns.end() && turn->members.begin == position) {
      std::ranges::move(place_gang(order, *turn++, config, target), std::back_inserter(decisions));
    } else {
      decisions.push_back(ordinals.attempt(*order.pods[position], position, target));
    }
  }
  return decisions;
}

}  // namespace berth
