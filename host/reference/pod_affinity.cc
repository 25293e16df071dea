#include "host/reference/pod_affinity.h"

#include "kernels/rules/topology.h"

namespace berth::reference {
namespace {

bool is_required_affinity(const AffinityTerm& term) { return term.required() && !term.repels; }

void add_to(auto& table, const NodeInfo& node_info, Symbol key, std::int64_t amount) {
  if (const Symbol* value = node_info.label(key)) table[{key, *value}] += amount;
}

std::int64_t sum_over_labels(const auto& table, const NodeInfo& node_info) {
  std::int64_t sum = 0;
  for (const auto& label : node_info.node->labels) {
    if (const auto found = table.find(label); found != table.end()) sum += found->second;
  }
  return sum;
}

}  // namespace

bool term_matches(const Snapshot& snapshot, const AffinityTerm& term, const PodTemplate& owner,
                  const PodTemplate& other) {
  if (!term.selector || !term.selector->matches(other.labels)) return false;
  if (term.namespaces.empty() && !term.namespace_selector) return other.name_space == owner.name_space;
  return std::ranges::count(term.namespaces, other.name_space) > 0 ||
         (term.namespace_selector && term.namespace_selector->matches(snapshot.namespaces.of(other.name_space)));
}

PodAffinity::PodAffinity(const Snapshot& snapshot, const PodTemplate& pod, const Profile& profile)
    : snapshot_(snapshot), pod_(pod), profile_(profile) {
  for (const NodeInfo& node_info : snapshot.node_infos) {
    for (const Resident& other : node_info.residents) shift(node_info, *other.pod->pod_template, 1);
  }
  is_skipped_ = repelled_by_.empty() && std::ranges::none_of(pod.spec->pod_affinity, &AffinityTerm::required);
}

void PodAffinity::shift(const NodeInfo& node_info, const PodTemplate& other, std::int64_t pods) {
  add_own_terms(node_info, other, pods);
  add_terms_of(node_info, other, pods);
  if (pods < 0) std::erase_if(attracting_, [](const auto& entry) { return entry.second == 0; });
}

/// Upstream also tries the namespace selector of the incoming pod's terms on an empty set of labels.
bool PodAffinity::own_term_matches(const AffinityTerm& term, const PodTemplate& other) const {
  const bool covers_all = term.namespace_selector && term.namespace_selector->matches({});
  return term_matches(snapshot_, term, pod_, other) ||
         (covers_all && term.selector && term.selector->matches(other.labels));
}

bool PodAffinity::is_attracted_by(const PodTemplate& other) const {
  return std::ranges::all_of(pod_.spec->pod_affinity, [&](const AffinityTerm& term) {
    return !is_required_affinity(term) || own_term_matches(term, other);
  });
}

void PodAffinity::add_own_terms(const NodeInfo& node_info, const PodTemplate& other, std::int64_t pods) {
  for (const AffinityTerm& term : pod_.spec->pod_affinity) {
    if (!own_term_matches(term, other)) continue;
    if (!term.required()) {
      add_to(preferences_, node_info, term.topology_key, pods * term.signed_weight());
    } else if (term.repels) {
      add_to(repelling_, node_info, term.topology_key, pods);
    } else if (is_attracted_by(other)) {
      add_to(attracting_, node_info, term.topology_key, pods);
    }
  }
}

void PodAffinity::add_terms_of(const NodeInfo& node_info, const PodTemplate& other, std::int64_t pods) {
  for (const AffinityTerm& term : other.spec->pod_affinity) {
    if (!term_matches(snapshot_, term, other, pod_)) continue;
    if (!term.required()) {
      add_to(preferences_, node_info, term.topology_key, pods * term.signed_weight());
    } else if (term.repels) {
      add_to(repelled_by_, node_info, term.topology_key, pods);
    } else if (profile_.hard_affinity_weight > 0) {
      add_to(preferences_, node_info, term.topology_key, pods * profile_.hard_affinity_weight);
    }
  }
}

const AffinityTerm* PodAffinity::first_unmet(const NodeInfo& node_info) const {
  for (const AffinityTerm& term : pod_.spec->pod_affinity) {
    if (!is_required_affinity(term)) continue;
    const Symbol* value = node_info.label(term.topology_key);
    if (value == nullptr) return &term;
    const auto matches_here = static_cast<std::int64_t>(attracting_.count({term.topology_key, *value}));
    if (!meets_affinity(matches_here, !attracting_.empty(), is_attracted_by(pod_))) return &term;
  }
  return nullptr;
}

std::optional<Reason> PodAffinity::filter(const NodeInfo& node_info) const {
  if (is_skipped_) return std::nullopt;
  if (first_unmet(node_info) != nullptr) return Reason::kPodAffinity;
  if (sum_over_labels(repelling_, node_info) > 0) return Reason::kPodAntiAffinity;
  if (sum_over_labels(repelled_by_, node_info) > 0) return Reason::kExistingAntiAffinity;
  return std::nullopt;
}

std::optional<Scores> PodAffinity::score(const NodeInfos& feasible) const {
  const bool has_preferences = !std::ranges::all_of(pod_.spec->pod_affinity, &AffinityTerm::required);
  if (preferences_.empty() || (profile_.ignores_existing_preferences && !has_preferences)) return std::nullopt;
  Scores scores;
  RawBounds bounds;
  for (const NodeInfo* node_info : feasible)
    bounds.include(scores.emplace_back(sum_over_labels(preferences_, *node_info)));
  for (std::int64_t& score : scores) score = pod_affinity_score(score, bounds);
  return scores;
}

}  // namespace berth::reference
