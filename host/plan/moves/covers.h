// Sets of pods whose leaving would free enough of a node, as far as resources go.
#pragma once

#include "host/plan/moves/amounts.h"
#include "host/plan/moves/obstacles.h"

namespace berth::plan {

using UnitList = std::vector<const EvictionUnit*>;

std::size_t count_pods(const UnitList& units);

class Covers {
 public:
  Covers(Amounts shortfall, const UnitList& movable, AmountTable& table);

  /// Whether all the movable pods together would do.
  bool any() const { return covers(total_, shortfall_); }
  /// The pods that could help at all.
  std::size_t most_pods() const { return most_pods_; }
  /// Up to `most` sets of exactly so many pods, none of which has a pod that it plainly does not need.
  /// Sets `is_cut` if there may be more.
  std::vector<UnitList> of_size(std::size_t pods, std::size_t most, bool& is_cut) const;

 private:
  struct Part {
    const EvictionUnit* unit;
    Amounts frees;
    Amounts most_from_here;  ///< That this part or a later one frees.
  };
  struct Listing {
    std::size_t most;
    std::size_t steps_left;
    UnitList chosen;
    std::vector<UnitList> found;

    bool is_full() const { return found.size() >= most || steps_left == 0; }
  };

  void extend(std::span<const Part> parts, const Amounts& shortfall, std::size_t pods, Listing& listing) const;

  Amounts shortfall_;
  Amounts total_;
  std::vector<Part> parts_;  ///< The largest first.
  std::size_t most_pods_ = 0;
};

}  // namespace berth::plan
