// Seeded clusters that use every rule, drawn from so few values that the rules meet often.
#pragma once

#include "host/model/cluster.h"
#include "host/model/scheduler_config.h"
#include "tests/support/dice.h"

namespace berth::test {

class RandomCluster : public Dice {
 public:
  /// Nodes are named for the numbers below `nodes`.
  RandomCluster(std::uint64_t seed, int nodes);

  /// With two running pods a node.
  Cluster cluster(int pending_pods);
  SchedulerConfig config();

  NodePtr node(int number);
  Pod running_pod();
  /// Replicas of a few workloads, interleaved, among pods that are like no other.
  std::vector<Pod> pending_pods(int count);
  Namespace name_space();
  Service service();
  Symbol node_name() { return name_of_node(below(nodes_)); }

 private:
  static Symbol name_of_node(int number);
  Symbol topology_key();

  ResourceList requests();
  NodeSelectorTerm node_term();
  LabelSelector pod_selector(Symbol own_app);
  void add_node_rules(PodSpec& spec);
  void add_pod_rules(PodSpec& spec, Symbol app);
  TemplatePtr pod_template();
  Profile profile();

  int nodes_;
  int pod_rule_percent_;
  int memory_scale_;  ///< Some clusters have more memory than a vector lane holds.
  int pods_named_ = 0;
  std::vector<TemplatePtr> templates_;
};

}  // namespace berth::test
