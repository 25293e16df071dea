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

Packing assess_packing(const Cluster& cluster, std::vector<Decision> decisions) {
  Packing packing{.loads = measure_loads(cluster, decisions)};
  for (const Decision& decision : decisions) {
    packing.placed += decision.failure ? 0 : 1;
    packing.evicted += std::ssize(decision.victims);
  }
  packing.empty_nodes = std::ranges::count_if(packing.loads, &NodeLoad::is_empty);
  for (const auto& [resource, wishes] : smallest_requests(decisions)) {
    Quantity& stranded = packing.stranded[resource];
    for (const NodeLoad& load : packing.loads) {
      if (wishes.empty() ||
          std::ranges::any_of(wishes, [&](const ResourceList& each) { return has_room_for(load, each); }))
        continue;
      stranded = stranded + Quantity::from_amount(resource, load.free(resource));
    }
  }
  packing.decisions = std::move(decisions);
  return packing;
}

std::vector<std::pair<const Decision*, const Decision*>> find_differences(const Packing& first, const Packing& second) {
  // No profile has a say in the order of the queue.
  std::vector<std::pair<const Decision*, const Decision*>> differences;
  for (std::size_t index = 0; index < first.decisions.size(); ++index) {
    if (first.decisions[index].node != second.decisions[index].node)
      differences.emplace_back(&first.decisions[index], &second.decisions[index]);
  }
  return differences;
}

}  // namespace berth::plan
