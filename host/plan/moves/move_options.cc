#include "host/plan/moves/move_options.h"

#include "host/plan/what_if.h"

namespace berth::plan {

std::vector<const Node*> MoveOptions::selected_nodes(const Cluster& cluster) const {
  const NodeNames matching = selector.empty() ? NodeNames{} : nodes_matching(selector, cluster.nodes);
  std::vector<const Node*> nodes;
  for (const NodePtr& node : cluster.nodes) {
    if (selector.empty() ? !node->is_what_if : matching.contains(node->name)) nodes.push_back(node.get());
  }
  return nodes;
}

}  // namespace berth::plan
