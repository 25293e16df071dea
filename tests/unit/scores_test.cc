#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/reference/evaluator.h"
#include "kernels/rules/topology.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

TEST(Scores, OfEachPlugin) {
  struct Case {
    std::string_view name;
    std::string manifests;
    Plugin plugin;
    std::vector<std::int64_t> weighted;
    std::string profile;
  };
  const auto strategy = [](std::string_view fields) {
    return fmt::format("pluginConfig: [{{name: NodeResourcesFit, args: {{scoringStrategy: {{{}}}}}}}]", fields);
  };
  const auto soft_taints = [](std::string_view name, std::string_view keys) {
    std::string taints;
    for (const char key : keys) taints += fmt::format("{{key: {}, effect: PreferNoSchedule}},", key);
    return node_yaml(name, "", "taints: [" + taints + "]");
  };
  const auto web = [](std::string_view name, std::string_view spec) {
    return pod_yaml(name, spec, "", "labels: {app: web}");
  };
  const std::string loaded = node_yaml("n1") + node_yaml("n2") + pod_yaml("old", "nodeName: n1", "cpu: 3") +
                             pod_yaml("p", "", "cpu: 500m, memory: 1Gi");
  const std::string zones = node_yaml("n1", "topology.kubernetes.io/zone: a") +
                            node_yaml("n2", "topology.kubernetes.io/zone: a") + node_yaml("n3") +
                            web("a", "nodeName: n1") + web("b", "nodeName: n1") + web("c", "nodeName: n2");
  const std::vector<Case> cases{
      {"least allocated", loaded, Plugin::kNodeResourcesFit, {48, 87}},
      {"most allocated", loaded, Plugin::kNodeResourcesFit, {50, 12}, strategy("type: MostAllocated")},
      {"a curve",
       loaded,
       Plugin::kNodeResourcesFit,
       {64, 24},
       strategy("type: RequestedToCapacityRatio, requestedToCapacityRatio: "
                "{shape: [{utilization: 0, score: 0}, {utilization: 50, score: 10}]}")},
      {"balance", loaded, Plugin::kBalancedAllocation, {62, 100}},
      {"soft taints",
       soft_taints("n1", "abc") + soft_taints("n2", "a") + node_yaml("n3") + pod_yaml("p"),
       Plugin::kTaintToleration,
       {0, 3 * std::int64_t{67}, 300}},
      {"preferred nodes",
       node_yaml("n1", "a: x") + node_yaml("n2", "a: x, b: x") +
           pod_yaml("p",
                    "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: ["
                    "{weight: 10, preference: {matchExpressions: [{key: a, operator: Exists}]}},"
                    "{weight: 20, preference: {matchExpressions: [{key: b, operator: Exists}]}}]}}"),
       Plugin::kNodeAffinity,
       {66, 200}},
      {"an image on half of the nodes",
       node_yaml("n1", "", "", "images: [{names: ['app:latest'], sizeBytes: 1048576000}]") + node_yaml("n2") +
           pod_yaml("p"),
       Plugin::kImageLocality,
       {48, 0}},
      {"default spreading",
       zones + "--- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}\n" +
           web("p", ""),
       Plugin::kPodTopologySpread,
       {30, 46, 200}},
      {"preferred pods",
       zones + pod_yaml("p",
                        "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, "
                        "podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {}}}]}}"),
       Plugin::kInterPodAffinity,
       {200, 100, 0}},
  };
  for (const auto& [name, manifests, plugin, weighted, profile] : cases) {
    SCOPED_TRACE(name);
    const Cluster cluster = cluster_from(manifests);
    const SchedulerConfig config = config_from(profile);
    const ScoreTable table = reference::Evaluator(cluster, config).next().scores.value();
    const auto found = std::ranges::find(table.plugins, info(plugin).name, [](const auto& each) { return each.first; });
    ASSERT_NE(found, table.plugins.end());
    EXPECT_EQ(found->second, weighted);
    EXPECT_EQ(Engine{}.place(cluster, config), evaluate_plainly(cluster, config));
  }
}

TEST(Scores, PodAffinityKeepsUpstreamsRounding) { EXPECT_EQ(pod_affinity_score(29, {0, 100}), 28); }

TEST(Scores, TiesGoToTheFewestPodsAndThenTheFirstName) {
  const Cluster cluster = cluster_from(node_yaml("n9") + node_yaml("n10") + pod_yaml("a", "", "cpu: 0, memory: 0") +
                                       pod_yaml("b", "", "cpu: 0, memory: 0"));
  EXPECT_EQ(Engine{}.place(cluster, {}), (Answers{"a -> n10", "b -> n9"}));
  const SchedulerConfig packing =
      config_from("pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]");
  EXPECT_EQ(Engine{}.place(cluster, packing), (Answers{"a -> n10", "b -> n10"}));
}

}  // namespace
}  // namespace berth::test
