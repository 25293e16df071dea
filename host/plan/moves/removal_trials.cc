#include "host/plan/moves/removal_trials.h"

#include <cmath>

namespace berth::plan {
namespace {

void delete_and_place_queue(std::span<const Symbol> nodes, TrialCluster& base, PlanTrial& trial) {
  for (const Symbol node : nodes) {
    if (trial.is_cordoned(node)) trial.delete_node(node);
  }
  std::vector<const Pod*> queue = base.queue;
  std::erase_if(queue, [&](const Pod* pod) { return trial.is_cordoned(control::home_of(*pod)); });
  trial.place_last(queue);
}

std::vector<Symbol> cordon_all(const Removal& removal, const RemovalCandidates& candidates, PlanTrial& trial) {
  std::vector<Symbol> nodes;
  for (const std::size_t place : removal) trial.cordon(nodes.emplace_back(candidates[place].node->name));
  return nodes;
}

/// A trial that goes on after a setback: it uncordons nodes that mend it, and so learns how many more must stay.
/// Its plan is true only if there was none, since with those nodes open from the start, pods would land elsewhere.
class MendingTrial {
 public:
  MendingTrial(const Removal& removal, const RemovalCandidates& candidates, TrialCluster& base, AmountTable& table)
      : removal_(removal),
        by_worth_(removal),
        candidates_(candidates),
        base_(base),
        table_(table),
        trial_(base, PlanTrial::Undo::kEncodeAgain) {
    std::ranges::sort(by_worth_);
  }

  /// Whether there was no setback.
  bool run(SetbackByNode& setbacks, const std::function<void(std::size_t)>& on_drained) {
    const std::vector<Symbol> nodes = cordon_all(removal_, candidates_, trial_);
    bool is_clean = true;
    for (std::size_t turn = 0; turn < nodes.size(); on_drained(++turn)) {
      if (!trial_.is_cordoned(nodes[turn])) continue;
      trial_.drain(nodes[turn]);
      std::optional<Setback> setback = trial_.setback();
      if (!setback) continue;
      is_clean = false;
      if (!make_room(*setback) && trial_.is_cordoned(nodes[turn])) {
        trial_.uncordon(nodes[turn]);
        trial_.retry();
      }
      trial_.forget_setback();
      setback->unplaced.clear();
      if (!trial_.is_cordoned(nodes[turn])) setbacks[removal_[turn]] = std::move(*setback);
    }
    delete_and_place_queue(nodes, base_, trial_);
    const std::optional<Setback> setback = trial_.setback();
    if (setback) make_room(*setback);
    return is_clean && !setback;
  }

  /// The nodes that are still to go, the worthiest first.
  Removal still_cordoned() const {
    Removal left = by_worth_;
    std::erase_if(left, [this](std::size_t place) { return !trial_.is_cordoned(candidates_[place].node->name); });
    return left;
  }
  /// For each node that was uncordoned for its room, a pod that needed it.
  std::span<const Pod* const> short_of_room() const { return short_of_room_; }

  MovePlan finish() && { return std::move(trial_).finish(); }

 private:
  struct Host {
    const Node* node;
    const Pod* first_pod;
    Amounts room;
    std::size_t pods_before;
    std::size_t pods_meant = 1;
  };

  /// The worthiest cordoned nodes into which the pods would go, each into the first that has room.
  std::vector<Host> choose_hosts(std::span<const Pod* const> pods, std::size_t most_on_each,
                                 const NodeNames& barren_zones) {
    std::vector<Host> hosts;
    NodeNames chosen;
    for (const Pod* pod : pods) {
      const Amounts& requests = table_.requests(*pod);
      const auto takes_it = [&](const Host& each) {
        return each.pods_meant < most_on_each && covers(each.room, requests) && admits(*each.node, *pod);
      };
      if (const auto known = std::ranges::find_if(hosts, takes_it); known != hosts.end()) {
        known->room -= requests;
        ++known->pods_meant;
        continue;
      }
      for (const std::size_t place : by_worth_) {
        const Node& node = *candidates_[place].node;
        if (!trial_.is_cordoned(node.name) || chosen.contains(node.name) || !admits(node, *pod) ||
            barren_zones.contains(node.labels.get(names::kZone)))
          continue;
        const Amounts room = table_.free(node, base_.state());
        if (!covers(room, requests)) continue;
        hosts.push_back({&node, pod, room - requests, base_.state().pods_on(node.name).size()});
        chosen.insert(node.name);
        break;
      }
    }
    return hosts;
  }

  /// Whether that mends the setback.
  bool make_room(Setback setback) {
    constexpr int kMostRounds = 4;
    // Volumes and spreading, of which choose_hosts() knows nothing, mostly go by zone.
    NodeNames barren_zones;
    std::size_t most_on_each = SIZE_MAX;
    for (int round = 0; round < kMostRounds; ++round) {
      const std::vector<Host> hosts = choose_hosts(setback.unplaced, most_on_each, barren_zones);
      if (hosts.empty()) break;
      for (const Host& each : hosts) trial_.uncordon(each.node->name);
      trial_.retry();
      // Anti-affinity, host ports and attach limits may let a node take fewer pods than its resources would.
      std::size_t most_taken = 0;
      for (const Host& each : hosts) {
        if (const std::size_t pods = base_.state().pods_on(each.node->name).size(); pods > each.pods_before) {
          most_taken = std::max(most_taken, pods - each.pods_before);
          short_of_room_.push_back(each.first_pod);
        } else {
          trial_.cordon(each.node->name);
          barren_zones.insert(each.node->labels.get(names::kZone));
        }
      }
      if (most_taken > 0) most_on_each = most_taken;
      std::optional<Setback> left = trial_.setback();
      if (!left) return true;
      setback = std::move(*left);
    }
    return false;
  }

  const Removal& removal_;
  Removal by_worth_;
  const RemovalCandidates& candidates_;
  TrialCluster& base_;
  AmountTable& table_;
  PlanTrial trial_;
  std::vector<const Pod*> short_of_room_;
};

/// Takes up to so many of the worthiest nodes out of the removal, each of which admits one of the pods, if any are
/// given.
void keep_margin(std::size_t count, std::span<const Pod* const> pods, const RemovalCandidates& candidates,
                 Removal& by_worth, std::vector<std::size_t>& margin) {
  for (std::size_t turn = 0; turn < count && !by_worth.empty(); ++turn) {
    const auto found = std::ranges::find_if(by_worth, [&](std::size_t place) {
      return pods.empty() || admits(*candidates[place].node, *pods[turn % pods.size()]);
    });
    if (found == by_worth.end()) continue;
    margin.push_back(*found);
    by_worth.erase(found);
  }
}

}  // namespace

RemovalOutcome try_removal(const Removal& removal, const RemovalCandidates& candidates, TrialCluster& base,
                           const DrainNode& drain) {
  RemovalOutcome outcome;
  PlanTrial trial(base);
  const std::vector<Symbol> nodes = cordon_all(removal, candidates, trial);
  std::optional<Setback> setback;
  for (; outcome.drained < nodes.size(); ++outcome.drained) {
    const RemovalCandidate& each = candidates[removal[outcome.drained]];
    drain ? drain(each, trial) : trial.drain(each.node->name);
    outcome.pods_tried += static_cast<double>(each.pods);
    if ((setback = trial.setback())) break;
  }
  if (!setback) {
    delete_and_place_queue(nodes, base, trial);
    outcome.pods_tried += static_cast<double>(base.queue.size());
    setback = trial.setback();
  }
  if (setback) {
    outcome.setback = {std::move(setback->reason), {}, setback->is_not_modelled};
  } else {
    outcome.plan = std::move(trial).finish();
  }
  return outcome;
}

RepairedRemoval repair_removal(Removal guess, const RemovalCandidates& candidates, TrialCluster& base,
                               AmountTable& table, const std::function<void(double)>& on_progress) {
  RepairedRemoval repaired{std::move(guess)};
  Removal& removal = repaired.removal;
  for (int round = 0;; ++round) {
    candidates.sort_for_draining(removal);
    MendingTrial trial(removal, candidates, base, table);
    const auto report = [&](std::size_t drained) {
      // Each round is half as likely to be needed as the one before.
      if (on_progress) on_progress(1 - std::exp2(-round - static_cast<double>(drained) / std::ssize(removal)));
    };
    if (trial.run(repaired.setbacks, report)) {
      repaired.plan = std::move(trial).finish();
      break;
    }
    if (removal.empty()) break;
    // The mending packs pods more tightly than the next trial will. A margin that doubles makes the rounds few.
    Removal left = trial.still_cordoned();
    const std::size_t kept = removal.size() - left.size();
    const std::size_t margin = round == 0 ? trial.short_of_room().size() : kept << (round - 1);
    keep_margin(kept > 0 ? margin : std::size_t{1} << round, trial.short_of_room(), candidates, left, repaired.margin);
    removal = std::move(left);
  }
  return repaired;
}

}  // namespace berth::plan
