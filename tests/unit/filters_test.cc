// Each filter, through the solver, the CUDA kernels and the plain evaluator.
#include <fmt/format.h>

#include "tests/support/table.h"

namespace berth::test {
namespace {

std::string requiring_nodes(std::string_view terms) {
  return fmt::format(
      "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{}]}}}}}}",
      terms);
}

std::string requiring_pods(std::string_view kind, std::string_view key, std::string_view more = "") {
  return fmt::format(
      "affinity: {{{}: {{requiredDuringSchedulingIgnoredDuringExecution: "
      "[{{topologyKey: {}, labelSelector: {{matchLabels: {{app: web}}}}{}}}]}}}}",
      kind, key, more);
}

std::string web_pod(std::string_view name, std::string_view spec) {
  return pod_yaml(name, spec, "", "labels: {app: web}");
}

TEST(Filters, CordonsTaintsAndNodeAffinity) {
  const auto tainted = [](std::string_view effect) {
    return node_yaml("n1", "", fmt::format("taints: [{{key: gpu, effect: {}}}]", effect));
  };
  const std::string cordoned = node_yaml("n1", "", "unschedulable: true");
  const std::string two = node_yaml("n1", "disk: hdd") + node_yaml("n2", "disk: ssd, cores: '8'");
  const std::string_view named_n2 = "{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}";
  expect_answers({
      {"no nodes", pod_yaml("p"), "no nodes available to schedule pods"},
      {"a gate", two + pod_yaml("p", "schedulingGates: [{name: quota}]"), "non-empty scheduling gates"},
      {"a cordon", cordoned + pod_yaml("p"), "1 node(s) were unschedulable."},
      {"a tolerated cordon", cordoned + pod_yaml("p", "tolerations: [{operator: Exists}]"), "-> n1"},
      {"NoSchedule", tainted("NoSchedule") + pod_yaml("p"), "1 node(s) had untolerated taint(s)."},
      {"NoExecute", tainted("NoExecute") + pod_yaml("p"), "1 node(s) had untolerated taint(s)."},
      {"PreferNoSchedule", tainted("PreferNoSchedule") + pod_yaml("p"), "-> n1"},
      {"a toleration", tainted("NoExecute") + pod_yaml("p", "tolerations: [{key: gpu}]"), "-> n1"},
      {"a node selector", two + pod_yaml("p", "nodeSelector: {disk: ssd}"), "-> n2"},
      {"a label that no node has", two + pod_yaml("p", "nodeSelector: {disk: nvme}"),
       "2 node(s) didn't match Pod's node affinity/selector."},
      {"Gt", two + pod_yaml("p", requiring_nodes("{matchExpressions: [{key: cores, operator: Gt, values: ['7']}]}")),
       "-> n2"},
      {"an empty term matches nothing", two + pod_yaml("p", requiring_nodes("{}")), "2 node(s) didn't match"},
      {"terms are alternatives", two + pod_yaml("p", requiring_nodes(fmt::format("{{}}, {}", named_n2))), "-> n2"},
      {"a named node that is too small", two + pod_yaml("p", requiring_nodes(named_n2), "cpu: 5"),
       "1 Insufficient cpu, 1 node(s) didn't satisfy plugin(s) [NodeAffinity]."},
  });
}

TEST(Filters, ResourcesAndPorts) {
  const std::string node = node_yaml("n1");
  const std::string busy = node + pod_yaml("old", "nodeName: n1", "cpu: 3, memory: 1Gi");
  const auto listening = [](std::string_view name, std::string_view port) {
    return pod_yaml(name, fmt::format("containers: [{{name: c, ports: [{{hostPort: 80, {}}}]}}]", port));
  };
  expect_answers({
      {"an exact fit", busy + pod_yaml("p", "", "cpu: 1, memory: 7Gi"), "-> n1"},
      {"one millicore too many", busy + pod_yaml("p", "", "cpu: 1001m"),
       "0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption: 0/1 nodes are "
       "available: 1 No preemption victims found for incoming pod."},
      {"more than the whole node", busy + pod_yaml("p", "", "cpu: 5"), "1 Preemption is not helpful for scheduling."},
      {"every shortage is named", busy + pod_yaml("p", "", "cpu: 2, memory: 8Gi, example.com/gpu: 1"),
       "1 Insufficient cpu, 1 Insufficient example.com/gpu, 1 Insufficient memory."},
      {"an earlier placement counts", node + pod_yaml("a", "", "cpu: 3") + pod_yaml("b", "", "cpu: 3"),
       "b: 0/1 nodes are available: 1 Insufficient cpu."},
      {"no request fits an overcommitted node", node + pod_yaml("old", "nodeName: n1", "cpu: 9") + pod_yaml("p"),
       "-> n1"},
      {"pod slots", node_yaml("n1", "", "", "allocatable: {pods: 1}") + pod_yaml("a") + pod_yaml("b"),
       "1 Too many pods"},
      {"one port twice", node + listening("a", "") + listening("b", "hostIP: 10.0.0.1"), "didn't have free ports"},
      {"another protocol", node + listening("a", "") + listening("b", "protocol: UDP"), "b -> n1"},
      {"another address", node + listening("a", "hostIP: 10.0.0.1") + listening("b", "hostIP: 10.0.0.2"), "b -> n1"},
  });
}

TEST(Filters, TopologySpread) {
  const auto spread = [](std::string_view more = "") {
    return fmt::format(
        "topologySpreadConstraints: [{{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, "
        "labelSelector: {{matchLabels: {{app: web}}}}{}}}]",
        more);
  };
  const std::string first = node_yaml("n1", "zone: a") + web_pod("old", "nodeName: n1");
  const std::string closed = node_yaml("n2", "zone: b", "taints: [{key: k, effect: NoSchedule}]");
  const std::string_view skewed = "1 node(s) didn't match pod topology spread constraints";
  expect_answers({
      {"the emptier zone", first + node_yaml("n2", "zone: b") + web_pod("p", spread()), "-> n2"},
      {"no such label", node_yaml("n1") + web_pod("p", spread()), "(missing required label)"},
      {"a tainted zone still counts", first + closed + web_pod("p", spread()), skewed},
      {"unless taints are honoured", first + closed + web_pod("p", spread(", nodeTaintsPolicy: Honor")), "-> n1"},
      {"too few domains", first + web_pod("p", spread(", minDomains: 2")), skewed},
      {"a pod that its selector misses", first + closed + pod_yaml("p", spread()), "-> n1"},
  });
}

TEST(Filters, PodAffinity) {
  const std::string nodes = node_yaml("n1", "zone: a") + node_yaml("n2", "zone: a");
  const std::string with_web = nodes + web_pod("old", "nodeName: n1");
  const std::string near = requiring_pods("podAffinity", "kubernetes.io/hostname");
  const std::string apart = requiring_pods("podAntiAffinity", "zone");
  expect_answers({
      {"beside a matching pod", with_web + pod_yaml("p", near), "-> n1"},
      {"no matching pod", nodes + pod_yaml("p", near), "2 node(s) didn't match pod affinity rules."},
      {"the first of its group", nodes + web_pod("p", near), "-> n1"},
      {"repelled by its own term", with_web + pod_yaml("p", apart), "2 node(s) didn't match pod anti-affinity rules."},
      {"repelled by another's", nodes + pod_yaml("a", apart) + web_pod("b", ""),
       "2 node(s) didn't satisfy existing pods anti-affinity rules."},
      {"another namespace", with_web + pod_yaml("p", apart, "", "namespace: shop"), "-> n2"},
      {"every namespace",
       with_web +
           pod_yaml("p", requiring_pods("podAntiAffinity", "zone", ", namespaceSelector: {}"), "", "namespace: shop"),
       "anti-affinity rules"},
  });
}

TEST(Filters, WhatIsNotModelledIsNeverPlaced) {
  expect_answers({
      {"a resource claim", node_yaml("n1") + pod_yaml("p", "resourceClaims: [{name: gpu, resourceClaimName: c}]"),
       "p: could not find ResourceClaim"},
  });
}

}  // namespace
}  // namespace berth::test
