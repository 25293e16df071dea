#include "host/encode/nodes/layout.h"

#include <absl/container/flat_hash_map.h>

#include "host/encode/ids.h"

namespace berth {
namespace {

/// The node label keys that a sample of the pending pods ask about, most asked first.
std::vector<Symbol> keys_in_use(const std::vector<Pod>& pods) {
  constexpr std::size_t kSample = 1000;
  constexpr std::size_t kMostKeys = 6;
  SymbolMap<int> uses;
  const auto count = [&uses](const NodeSelectorTerm& term) {
    for (const Requirement& requirement : term.on_labels) ++uses[requirement.key];
  };
  for (std::size_t index = 0; index < pods.size(); index += 1 + pods.size() / kSample) {
    if (!pods[index].is_pending()) continue;
    const PodSpec& spec = pods[index].spec();
    for (const auto& [key, value] : spec.node_selector) ++uses[key];
    if (spec.node_affinity.required) std::ranges::for_each(*spec.node_affinity.required, count);
    for (const PreferredNodeTerm& preferred : spec.node_affinity.preferred) count(preferred.term);
  }
  uses.erase(names::kHostname);  // It would only scatter the rest.
  std::vector<Symbol> keys;
  for (const auto& [key, pods_asking] : uses) keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater{}, [&uses](Symbol key) { return uses.get(key); });
  keys.resize(std::min(keys.size(), kMostKeys));
  return keys;
}

/// Numbers values in order of appearance. A byte is enough to bring like nodes together.
class Numbering {
 public:
  std::uint8_t operator()(std::size_t hash) {
    return static_cast<std::uint8_t>(ids_.try_emplace(hash, next_id(ids_)).first->second);
  }

 private:
  absl::flat_hash_map<std::size_t, std::int32_t> ids_;
};

}  // namespace

std::vector<const Node*> layout_order(const Cluster& cluster) {
  __extension__ using SortKey = unsigned __int128;
  constexpr int kIndexBits = 32;
  const std::vector<Symbol> keys = keys_in_use(cluster.pods);
  std::vector<Numbering> numberings(keys.size() + 3);
  std::vector<SortKey> order;
  order.reserve(cluster.nodes.size());
  for (const NodePtr& node : cluster.nodes) {
    SortKey key = 0;
    auto numbering = numberings.begin();
    const auto append = [&](const auto& value) { key = key << 8 | (*numbering++)(absl::HashOf(value)); };
    append(node->taints);
    for (const Symbol label : keys) append(node->labels.get(label));
    append(node->allocatable.get(names::kCpu));
    append(node->labels.get(names::kZone));
    order.push_back(key << kIndexBits | order.size());
  }
  std::ranges::sort(order);

  std::vector<const Node*> nodes(order.size());
  std::ranges::transform(order, nodes.begin(),
                         [&](SortKey key) { return cluster.nodes[static_cast<std::uint32_t>(key)].get(); });
  return nodes;
}

}  // namespace berth
