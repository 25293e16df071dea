#include "host/plan/moves/openings.h"

namespace berth::plan {
namespace {

/// Namespaces aside, since the solver has the last word.
bool may_repel(const Pod& pod, const Pod& other) {
  return std::ranges::any_of(pod.spec().pod_affinity, [&](const AffinityTerm& term) {
    return term.required() && term.repels && term.selector && term.selector->matches(other.pod_template->labels);
  });
}

bool may_clash(const EvictionUnit& unit, const Pod& pod) {
  return std::ranges::any_of(unit, [&](const Pod* each) { return may_repel(*each, pod) || may_repel(pod, *each); });
}

}  // namespace

OpeningFinder::OpeningFinder(std::span<const Pod* const> needy, const Labels& domain, TrialCluster& base,
                             AmountTable& table, Allowance& allowance)
    : base_(base), table_(table), allowance_(allowance) {
  absl::flat_hash_map<TemplatePtr, TemplatePtr> alone;
  for (const Pod* pod : needy) {
    TemplatePtr& changed = alone[pod->pod_template];
    if (!changed) {
      changed = changed_template(*pod->pod_template, [&](PodTemplate& own) {
        own.gang = {};
        own.may_preempt = false;
        if (domain.empty()) return;
        PodSpec spec = *own.spec;
        spec.node_selector.fill_from(domain);
        own.spec = std::make_shared<const PodSpec>(std::move(spec));
      });
    }
    pods_.push_back(&copies_.emplace_back(*pod));
    copies_.back().pod_template = changed;
  }
  for (const Decision& each : place_without({})) {
    if (!each.failure) {
      taken_.try_emplace(landing_.emplace_back(each.node), table.none()).first->second += table.requests(*each.pod);
    } else if (next_ == nullptr && each.failure->outcome == Outcome::kUnschedulable) {
      next_ = each.pod;
    }
  }
}

std::vector<Decision> OpeningFinder::place_without(const UnitList& leaving) {
  constexpr double kNodesPerPod = 1000;  // Saying why a pod fails takes a look at every node.
  ClusterState& state = base_.state();
  allowance_.spend(static_cast<double>(pods_.size()) + 1 + state.nodes().node_count() / kNodesPerPod);
  const Trial trial(state.undo_log());
  for (const EvictionUnit* unit : leaving) {
    for (const Pod* pod : *unit) take_off_node(*pod, state);
  }
  return base_.engine.place(pods_, state);
}

std::vector<Symbol> OpeningFinder::landing_without(const UnitList& leaving) {
  std::vector<Symbol> nodes;
  for (const Decision& each : place_without(leaving)) {
    if (!each.failure) nodes.push_back(each.node);
  }
  return nodes;
}

std::vector<OpeningFinder::Site> OpeningFinder::list_sites(std::span<const Source> sources, PlanTrial& trial) {
  const Amounts& requests = table_.requests(*next_);
  std::vector<Site> sites;
  for (const auto& [node, units] : sources) {
    UnitList movable;
    for (const EvictionUnit& unit : units) {
      if (!trial.is_gone(*unit.front())) movable.push_back(&unit);
    }
    if (admits(*node, *next_) && !trial.is_cordoned(node->name)) {
      Amounts shortfall = requests - table_.free(*node, base_.state());
      if (const Amounts* taken = find_in(taken_, node->name)) shortfall += *taken;
      shortfall[requests == 0.0] = 0;
      if (Covers covers(std::move(shortfall), movable, table_); covers.any() && !movable.empty())
        sites.push_back({node, movable, std::move(covers)});
    }
    // Such a pod may keep the needy one from other nodes of its zone.
    std::erase_if(movable, [this](const EvictionUnit* unit) { return !may_clash(*unit, *next_); });
    if (!movable.empty()) sites.push_back({node, std::move(movable), Covers(table_.none(), {}, table_)});
  }
  constexpr double kSourcesPerPod = 10;
  allowance_.spend(static_cast<double>(sources.size()) / kSourcesPerPod);
  return sites;
}

/// The fewest pods first and, among as many, the smallest, which are the likeliest to find another node.
std::vector<OpeningFinder::Guess> OpeningFinder::list_guesses(std::span<const Site> sites, std::size_t most_pods,
                                                              std::size_t most, bool& is_cut) {
  std::size_t largest = 0;
  for (const Site& site : sites) largest = std::max(largest, site.covers.most_pods());
  std::vector<Guess> guesses;
  for (std::size_t pods = 0; pods <= std::min(most_pods, largest); ++pods) {
    if (pods > 1 && guesses.size() >= most) {
      is_cut = true;
      break;
    }
    std::vector<std::pair<double, Guess>> of_size;
    for (const Site& site : sites) {
      for (UnitList& leaving : site.covers.of_size(pods, most, is_cut)) {
        double weight = 0;
        for (const EvictionUnit* unit : leaving) weight += table_.weight(table_.requests(*unit->front()));
        of_size.emplace_back(weight, Guess{&site, std::move(leaving)});
      }
    }
    std::ranges::stable_sort(of_size, {}, &std::pair<double, Guess>::first);
    for (auto& [weight, guess] : of_size) guesses.push_back(std::move(guess));
  }
  return guesses;
}

/// Where resources are not all that is lacking, it empties the node and then puts back what it can, as preemption does.
std::optional<Opening> OpeningFinder::confirm(const Guess& guess) {
  Opening opening{guess.site->node, guess.leaving};
  const auto gains = [&](const UnitList& leaving) {
    std::vector<Symbol> landing = leaving.empty() ? landing_ : landing_without(leaving);
    if (landing.size() <= landing_.size()) return false;
    opening = {opening.node, leaving, landing.size() - landing_.size(), std::move(landing)};
    return true;
  };
  if (gains(guess.leaving)) return opening;
  if (!gains(guess.site->movable)) return std::nullopt;
  UnitList others_first = guess.site->movable;
  std::stable_partition(others_first.begin(), others_first.end(),
                        [&](const EvictionUnit* unit) { return std::ranges::count(guess.leaving, unit) == 0; });
  for (const EvictionUnit* unit : others_first) {
    UnitList fewer = opening.leaving;
    std::erase(fewer, unit);
    gains(fewer);
  }
  return opening;
}

std::vector<Opening> OpeningFinder::find(std::span<const Source> sources, PlanTrial& trial, std::size_t most_pods,
                                         std::size_t most, bool& is_cut) {
  if (next_ == nullptr) return {};
  const std::vector<Site> sites = list_sites(sources, trial);
  std::vector<Opening> openings;
  for (const Guess& guess : list_guesses(sites, most_pods, most, is_cut)) {
    if (openings.size() == most || !allowance_.has(1)) {
      is_cut = true;
      break;
    }
    if (auto opening = confirm(guess); opening && count_pods(opening->leaving) <= most_pods)
      openings.push_back(std::move(*opening));
  }
  std::ranges::stable_sort(openings, {}, [](const Opening& each) {
    return static_cast<double>(count_pods(each.leaving)) / static_cast<double>(each.gain);
  });
  return openings;
}

}  // namespace berth::plan
