#include "host/plan/compare.h"

#include "host/model/requests.h"

namespace berth::plan {
namespace {

bool is_within(const ResourceList& small, const ResourceList& large) {
  return std::ranges::all_of(small, [&](const auto& each) { return each.second <= large.get(each.first); });
}

/// By resource, the requests for it that no other undercuts in everything. If none of those fits, none does.
SymbolMap<std::vector<ResourceList>> smallest_requests(std::span<const Decision> decisions) {
  SymbolMap<std::vector<ResourceList>> smallest{{names::kCpu, {}}, {names::kMemory, {}}};
  absl::flat_hash_set<const PodSpec*> seen;
  for (const Decision& decision : decisions) {
    if (!seen.insert(&decision.pod->spec()).second) continue;
    const ResourceList requests = total_requests(decision.pod->spec(), RequestUse::kFilter);
    for (const auto& [name, quantity] : requests) {
      if (quantity == Quantity()) continue;
      std::vector<ResourceList>& known = smallest[name];
      if (std::ranges::any_of(known, [&](const ResourceList& each) { return is_within(each, requests); })) continue;
      std::erase_if(known, [&](const ResourceList& each) { return is_within(requests, each); });
      known.push_back(requests);
    }
  }
  return smallest;
}

bool has_room_for(const NodeLoad& load, const ResourceList& requests) {
  return load.free(names::kPods) > 0 && std::ranges::all_of(requests, [&](const auto& each) {
           return each.second.amount(each.first) <= load.free(each.first);
         });
}

}  // namespace

Packing assess_packing(const Cluster& cluster, PlayResult played) {
  Packing packing{.loads = measure_loads(cluster, played),
                  .placed = std::ranges::count(played.placements, nullptr, &Decision::failure),
                  .evicted = played.count_victims()};
  packing.empty_nodes = std::ranges::count_if(packing.loads, &NodeLoad::is_empty);
  for (const auto& [resource, wishes] : smallest_requests(played.placements)) {
    Quantity& stranded = packing.stranded[resource];
    for (const NodeLoad& load : packing.loads) {
      if (wishes.empty() ||
          std::ranges::any_of(wishes, [&](const ResourceList& each) { return has_room_for(load, each); }))
        continue;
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
