// Which pods could leave a node, so that a pod without one would fit.
#pragma once

#include <deque>

#include "host/plan/moves/allowance.h"
#include "host/plan/moves/covers.h"

namespace berth::plan {

/// A node from which pods may be moved.
struct Source {
  const Node* node;
  std::vector<EvictionUnit> movable;
};

struct Opening {
  const Node* node;
  UnitList leaving;
  std::size_t gain = 0;         ///< So many more of the pods would fit,
  std::vector<Symbol> landing;  ///< and all that do would take these nodes.
};

/// It asks the solver where pods would go if others simply vanished, in the state as an open trial has it. Whether
/// those others find new nodes is for the next trial to say.
class OpeningFinder {
 public:
  /// A gang's members are placed one by one, but only on nodes with the labels of `domain`.
  OpeningFinder(std::span<const Pod* const> needy, const Labels& domain, TrialCluster& base, AmountTable& table,
                Allowance& allowance);

  /// How many of the pods fit as things are.
  std::size_t fitting() const { return landing_.size(); }

  /// Up to `most` openings of at most `most_pods` each, the fewest pods for each gain first. Sets `is_cut` if there may
  /// be more.
  std::vector<Opening> find(std::span<const Source> sources, PlanTrial& trial, std::size_t most_pods, std::size_t most,
                            bool& is_cut);

 private:
  struct Site {
    const Node* node;
    UnitList movable;  ///< Those that are still there.
    Covers covers;
  };
  struct Guess {
    const Site* site;
    UnitList leaving;
  };

  std::vector<Decision> place_without(const UnitList& leaving);
  std::vector<Symbol> landing_without(const UnitList& leaving);
  std::vector<Site> list_sites(std::span<const Source> sources, PlanTrial& trial);
  std::vector<Guess> list_guesses(std::span<const Site> sites, std::size_t most_pods, std::size_t most, bool& is_cut);
  std::optional<Opening> confirm(const Guess& guess);

  TrialCluster& base_;
  AmountTable& table_;
  Allowance& allowance_;
  std::deque<Pod> copies_;
  std::vector<const Pod*> pods_;
  std::vector<Symbol> landing_;
  absl::flat_hash_map<Symbol, Amounts> taken_;  ///< By the pods that fit already.
  const Pod* next_ = nullptr;                   ///< The first that does not.
};

}  // namespace berth::plan
