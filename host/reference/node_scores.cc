#include "host/reference/node_scores.h"

#include "host/model/requests.h"
#include "kernels/rules/preferences.h"
#include "kernels/rules/resources.h"

namespace berth::reference {
namespace {

template <class ScoreOf>
Scores score_each(const NodeInfos& feasible, const ScoreOf& score_of) {
  Scores scores;
  scores.reserve(feasible.size());
  for (const NodeInfo* node_info : feasible) scores.push_back(score_of(*node_info));
  return scores;
}

Scores normalised(Scores scores, std::int64_t (*normalise)(std::int64_t, std::int64_t)) {
  const std::int64_t highest = std::ranges::max(scores);
  for (std::int64_t& score : scores) score = normalise(score, highest);
  return scores;
}

struct Wanted {
  Symbol name;
  std::int32_t weight;
  std::int64_t amount;
};

std::vector<Wanted> wanted(const std::vector<WeightedResource>& resources, const ResourceList& requests) {
  std::vector<Wanted> kept;
  for (const auto& [name, weight] : resources) {
    const std::int64_t amount = requests.get(name).amount(name);
    if (is_scored(name, amount)) kept.push_back({name, weight, amount});
  }
  return kept;
}

Usage<ScalarMath> usage(const NodeInfo& node_info, const Wanted& resource, const SymbolMap<std::int64_t>& requested) {
  const std::int64_t allocatable = node_info.allocatable(resource.name);
  return {allocatable, std::min(allocatable, requested.get(resource.name) + resource.amount)};
}

const NodeImage* find_image(const NodeInfo& node_info, Symbol name) {
  const auto found = std::ranges::find(node_info.node->images, name, &NodeImage::name);
  return found == node_info.node->images.end() ? nullptr : &*found;
}

std::int64_t weigh_image(const Snapshot& snapshot, Symbol name, std::int32_t containers) {
  std::int64_t holders = 0;
  std::int64_t bytes = 0;
  for (const NodeInfo& node_info : snapshot.node_infos) {
    const NodeImage* image = find_image(node_info, name);
    if (image != nullptr && holders++ == 0) bytes = image->bytes;
  }
  return image_weight(bytes, holders, std::ssize(snapshot.node_infos), containers);
}

}  // namespace

std::optional<Scores> score_taints(const NodeInfos& feasible, const PodSpec& spec) {
  const auto untolerated = [&](const NodeInfo& node_info) {
    return std::ranges::count_if(node_info.node->taints, [&](const Taint& taint) {
      return !taint.is_hard() && !is_tolerated(taint, spec.tolerations);
    });
  };
  return normalised(score_each(feasible, untolerated),
                    [](auto raw, auto highest) { return taint_score<ScalarMath>(raw, highest); });
}

std::optional<Scores> score_node_affinity(const NodeInfos& feasible, const PodSpec& spec, const Profile& profile) {
  std::vector<PreferredNodeTerm> terms = spec.node_affinity.preferred;
  std::ranges::copy(profile.added_affinity.preferred, std::back_inserter(terms));
  if (terms.empty()) return std::nullopt;
  const auto matched_weight = [&](const NodeInfo& node_info) {
    std::int64_t sum = 0;
    for (const auto& [weight, term] : terms)
      sum += term.matches(node_info.node->name, node_info.node->labels) ? weight : 0;
    return sum;
  };
  return normalised(score_each(feasible, matched_weight),
                    [](auto raw, auto highest) { return affinity_score<ScalarMath>(raw, highest); });
}

std::optional<Scores> score_fit(const NodeInfos& feasible, const PodSpec& spec, const Profile& profile) {
  const std::vector<Wanted> resources = wanted(profile.scored_resources, total_requests(spec, RequestUse::kScore));
  return score_each(feasible, [&](const NodeInfo& node_info) {
    return fit_score<ScalarMath>(profile.strategy, profile.curve, resources, [&](const Wanted& resource) {
      const bool has_default = resource.name == names::kCpu || resource.name == names::kMemory;
      return usage(node_info, resource, has_default ? node_info.requested_nonzero : node_info.requested);
    });
  });
}

std::optional<Scores> score_balance(const NodeInfos& feasible, const PodSpec& spec, const Profile& profile) {
  const std::vector<Wanted> resources = wanted(profile.balanced_resources, total_requests(spec, RequestUse::kHeld));
  const bool requests_none = std::ranges::all_of(resources, [](const Wanted& each) { return each.amount == 0; });
  if (requests_none && profile.rules().has(Since::kBalanceSkipsEmptyRequests)) return std::nullopt;
  return score_each(feasible, [&](const NodeInfo& node_info) {
    const auto balance = [&](bool with_pod) {
      return balance_score<ScalarMath>(resources, [&](const Wanted& each) {
        return usage(node_info, {each.name, each.weight, with_pod ? each.amount : 0}, node_info.requested);
      });
    };
    return profile.rules().has(Since::kBalanceScoresTheChange)
               ? balance_change_score<ScalarMath>(balance(true), balance(false))
               : balance(true);
  });
}

std::optional<Scores> score_images(const NodeInfos& feasible, const PodSpec& spec, const Snapshot& snapshot) {
  std::vector<std::pair<Symbol, std::int64_t>> weights;
  for (const auto* containers : {&spec.init_containers, &spec.containers}) {
    for (const Container& each : *containers)
      weights.emplace_back(each.image, weigh_image(snapshot, each.image, spec.container_count()));
  }
  return score_each(feasible, [&](const NodeInfo& node_info) {
    std::int64_t sum = 0;
    for (const auto& [image, weight] : weights) sum += find_image(node_info, image) != nullptr ? weight : 0;
    return image_score<ScalarMath>(sum, spec.container_count());
  });
}

}  // namespace berth::reference
