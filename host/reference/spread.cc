#include "host/reference/spread.h"

#include <set>

#include "kernels/rules/topology.h"

namespace berth::reference {
namespace {

LabelSelector default_selector(const Snapshot& snapshot, const PodTemplate& pod) {
  LabelSelector selector;
  const auto add = [&selector](const LabelSelector& more) {
    std::ranges::copy(more.requirements, std::back_inserter(selector.requirements));
  };
  for (const Service& service : snapshot.cluster->services) {
    if (service.name_space == pod.name_space && has_all(pod.labels, service.selector))
      add(LabelSelector::of(service.selector));
  }
  for (const Controller& controller : snapshot.cluster->controllers) {
    if (controller.name_space == pod.name_space && controller.id == pod.owner) add(controller.selector);
  }
  return selector;
}

std::vector<SpreadConstraint> constraints_of(const Snapshot& snapshot, const PodTemplate& pod, const Profile& profile) {
  std::vector<SpreadConstraint> constraints = pod.spec->spread;
  for (SpreadConstraint& own : constraints) {
    if (own.selector) own.selector->require_own_values(own.match_label_keys, Operator::kIn, pod.labels);
  }
  const LabelSelector selector = default_selector(snapshot, pod);
  if (constraints.empty() && !selector.empty()) {
    constraints = profile.default_spread;
    for (SpreadConstraint& each : constraints) each.selector = selector;
  }
  return constraints;
}

std::int64_t count_at(const std::map<Symbol, std::int64_t>& counts, Symbol value) {
  const auto found = counts.find(value);
  return found == counts.end() ? 0 : found->second;
}

}  // namespace

Spread::Spread(const Snapshot& snapshot, const PodTemplate& pod, const Profile& profile)
    : pod_(pod), strict_(!pod.spec->spread.empty() || !profile.uses_system_spread) {
  for (const SpreadConstraint& constraint : constraints_of(snapshot, pod, profile)) {
    (constraint.hard ? hard_ : soft_).push_back({constraint});
  }
  count(snapshot, hard_, true);
  count(snapshot, soft_, strict_);
}

bool Spread::has_all_keys(const NodeInfo& node_info, const std::vector<Counted>& group) {
  return std::ranges::all_of(
      group, [&](const Counted& each) { return node_info.label(each.constraint.topology_key) != nullptr; });
}

bool Spread::is_counted(const Pod& other, const SpreadConstraint& constraint) const {
  return constraint.selector && !constraint.selector->empty() && !other.terminating &&
         other.pod_template->name_space == pod_.name_space && constraint.selector->matches(other.pod_template->labels);
}

std::int64_t Spread::count_on(const NodeInfo& node_info, const SpreadConstraint& constraint) const {
  return std::ranges::count_if(node_info.residents,
                               [&](const Resident& other) { return is_counted(*other.pod, constraint); });
}

bool Spread::includes(const NodeInfo& node_info, const SpreadConstraint& constraint) const {
  return (!constraint.honors_affinity || pod_.spec->selects(*node_info.node)) &&
         (!constraint.honors_taints || tolerates_hard_taints(node_info.node->taints, pod_.spec->tolerations));
}

void Spread::Counted::find_least() {
  least = INT64_MAX;
  for (const auto& [value, pods] : by_value) least = std::min(least, pods);
}

void Spread::count(const Snapshot& snapshot, std::vector<Counted>& group, bool needs_all_keys) const {
  for (Counted& each : group) {
    for (const NodeInfo& node_info : snapshot.node_infos) {
      if ((needs_all_keys && !has_all_keys(node_info, group)) || !includes(node_info, each.constraint)) continue;
      each.by_value[node_info.node->labels.get(each.constraint.topology_key)] += count_on(node_info, each.constraint);
    }
    each.find_least();
  }
}

void Spread::shift(const NodeInfo& node_info, const Pod& other, int pods) {
  for (Counted& each : hard_) {
    if (!has_all_keys(node_info, hard_) || !includes(node_info, each.constraint) || !is_counted(other, each.constraint))
      continue;
    each.by_value[node_info.node->labels.get(each.constraint.topology_key)] += pods;
    each.find_least();
  }
}

std::int64_t Spread::skew_on(Symbol domain, const Counted& counted) const {
  const auto& [constraint, by_value, least] = counted;
  const bool matches_self = constraint.selector && constraint.selector->matches(pod_.labels);
  return spread_skew(count_at(by_value, domain), matches_self,
                     spread_baseline(least, std::ssize(by_value), constraint.min_domains));
}

const Spread::Counted* Spread::first_broken(const NodeInfo& node_info) const {
  for (const Counted& each : hard_) {
    const Symbol* value = node_info.label(each.constraint.topology_key);
    if (value == nullptr || skew_on(*value, each) > each.constraint.max_skew) return &each;
  }
  return nullptr;
}

std::optional<Reason> Spread::filter(const NodeInfo& node_info) const {
  const Counted* broken = first_broken(node_info);
  if (broken == nullptr) return std::nullopt;
  return node_info.label(broken->constraint.topology_key) == nullptr ? Reason::kSpreadLabel : Reason::kSpreadSkew;
}

std::optional<Scores> Spread::score(const NodeInfos& feasible) const {
  if (soft_.empty()) return std::nullopt;
  std::vector<std::size_t> scored;
  for (std::size_t index = 0; index < feasible.size(); ++index) {
    if (!strict_ || has_all_keys(*feasible[index], soft_)) scored.push_back(index);
  }
  std::vector<double> parts(feasible.size());
  for (const Counted& each : soft_) {
    const Symbol key = each.constraint.topology_key;
    std::set<Symbol> values;
    for (const std::size_t index : scored) values.insert(feasible[index]->node->labels.get(key));
    const double weight = spread_weight(key == names::kHostname ? std::ssize(scored) : std::ssize(values));
    for (const std::size_t index : scored) {
      const Symbol* value = feasible[index]->label(key);
      if (value == nullptr) continue;
      const std::int64_t pods =
          key == names::kHostname ? count_on(*feasible[index], each.constraint) : count_at(each.by_value, *value);
      parts[index] += spread_part(pods, weight, each.constraint.max_skew);
    }
  }
  RawBounds bounds;
  for (const std::size_t index : scored) bounds.include(spread_raw_score(parts[index]));
  Scores scores(feasible.size());
  for (const std::size_t index : scored) scores[index] = spread_score(spread_raw_score(parts[index]), bounds);
  return scores;
}

}  // namespace berth::reference
