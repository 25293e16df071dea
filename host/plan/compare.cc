#include "host/plan/compare.h"

#include "host/model/requests.h"

namespace berth::plan {
namespace {

bool has_room_for(const NodeLoad& load, const ResourceList& requests) {
  return load.free(names::kPods) > 0 && std::ranges::all_of(requests, [&](const auto& each) {
           return each.second.amount(each.first) <= load.free(each.first);
         });
}

/// Tells whether any of many requests fits a node. They are the leaves of a tree, each of whose nodes has the least
/// that its leaves ask of every resource.
class RequestTree {
 public:
  explicit RequestTree(std::vector<ResourceList> requests) : least_(2 * requests.size()) {
    const auto size_of = [](const ResourceList& each) {
      return std::pair(each.get(names::kCpu), each.get(names::kMemory));
    };
    std::ranges::sort(requests, {}, size_of);
    std::ranges::move(requests, least_.begin() + std::ssize(requests));
    for (std::size_t place = requests.size(); place-- > 1;) {
      for (const auto& [name, quantity] : least_[2 * place]) {
        if (const Quantity* other = least_[2 * place + 1].find(name)) least_[place][name] = std::min(quantity, *other);
      }
    }
  }

  bool any_fits(const NodeLoad& load, std::size_t place = 1) const {
    return has_room_for(load, least_[place]) &&
           (2 * place >= least_.size() || any_fits(load, 2 * place) || any_fits(load, 2 * place + 1));
  }

 private:
  std::vector<ResourceList> least_;
};

/// By resource, the requests that ask for some of it.
absl::flat_hash_map<Symbol, RequestTree> requests_by_resource(std::span<const Decision> decisions) {
  absl::flat_hash_map<Symbol, std::vector<ResourceList>> lists;
  absl::flat_hash_set<const PodSpec*> seen;
  for (const Decision& decision : decisions) {
    if (!seen.insert(&decision.pod->spec()).second) continue;
    const ResourceList requests = total_requests(decision.pod->spec(), RequestUse::kFilter);
    for (const auto& [name, quantity] : requests) {
      if (quantity != Quantity()) lists[name].push_back(requests);
    }
  }
  absl::flat_hash_map<Symbol, RequestTree> trees;
  for (auto& [name, requests] : lists) trees.emplace(name, std::move(requests));
  return trees;
}

}  // namespace

Packing assess_packing(const Cluster& cluster, PlayResult played) {
  Packing packing{.loads = measure_loads(cluster, played),
                  .placed = std::ranges::count(played.placements, nullptr, &Decision::failure),
                  .evicted = played.count_victims()};
  packing.empty_nodes = std::ranges::count_if(packing.loads, &NodeLoad::is_empty);
  packing.stranded = {{names::kCpu, {}}, {names::kMemory, {}}};
  const absl::flat_hash_map<Symbol, RequestTree> requests = requests_by_resource(played.placements);
  for (const auto& [resource, tree] : requests) packing.stranded[resource] = {};
  for (const NodeLoad& load : packing.loads) {
    for (const auto& [resource, allocatable] : load.node->allocatable) {
      const RequestTree* tree = find_in(requests, resource);
      if (tree == nullptr || tree->any_fits(load)) continue;
      Quantity& stranded = packing.stranded[resource];
      stranded = stranded + Quantity::from_amount(resource, load.free(resource));
    }
  }
  packing.played = std::move(played);
  return packing;
}

std::vector<std::pair<const Decision*, const Decision*>> find_differences(const Packing& first, const Packing& second) {
  // A rollout makes its pods anew in each play.
  const auto key_of = [](const Decision& each) {
    return std::pair(each.pod->pod_template->name_space, std::string_view(each.pod->name));
  };
  absl::flat_hash_map<std::pair<Symbol, std::string_view>, const Decision*> theirs;
  for (const Decision& each : second.played.placements) theirs.emplace(key_of(each), &each);
  std::vector<std::pair<const Decision*, const Decision*>> differences;
  for (const Decision& each : first.played.placements) {
    const Decision* const* other = find_in(theirs, key_of(each));
    if (other != nullptr && (*other)->node != each.node) differences.emplace_back(&each, *other);
  }
  return differences;
}

}  // namespace berth::plan
