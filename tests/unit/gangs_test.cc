#include <fmt/format.h>

#include "tests/support/table.h"

namespace berth::test {
namespace {

std::string group_yaml(std::string_view group, std::string_view spec, std::string_view metadata = "") {
  return fmt::format("--- {{apiVersion: {}, kind: PodGroup, metadata: {{name: g, {}}}, spec: {{{}}}}}\n", group,
                     metadata, spec);
}

std::string gang_yaml(int minimum, std::string_view topology = "") {
  return group_yaml(
      "scheduling.k8s.io/v1alpha2",
      fmt::format("schedulingPolicy: {{gang: {{minCount: {}}}}}, schedulingConstraints: {{topology: [{}]}}", minimum,
                  topology));
}

/// A pod of three cpus for each letter.
std::string members(std::string_view names, std::string_view spec = "schedulingGroup: {podGroupName: g}",
                    std::string_view metadata = "") {
  std::string pods;
  for (const char name : names) pods += pod_yaml(std::string(1, name), spec, "cpu: 3", metadata);
  return pods;
}

TEST(Gangs, AreAllOrNothing) {
  const std::string two = node_yaml("n1") + node_yaml("n2");
  const std::string after = pod_yaml("z", "", "cpu: 4");
  const std::string_view too_many =
      "c: gang g needs 3 pods: 0 running, 2 of 3 pending fitted; c was stopped by: 0/2 nodes are available: 2 "
      "Insufficient cpu.";
  const std::string victim = pod_yaml("old", "nodeName: n1, priority: -1", "cpu: 4");
  expect_answers({
      {"upstream's dialect", two + gang_yaml(3) + members("abc"), too_many},
      {"scheduler-plugins'",
       two + group_yaml("scheduling.x-k8s.io/v1alpha1", "minMember: 3") +
           members("abc", "", "labels: {scheduling.x-k8s.io/pod-group: g}"),
       too_many},
      {"Volcano's",
       two + group_yaml("scheduling.volcano.sh/v1beta1", "minMember: 3") +
           members("abc", "", "annotations: {scheduling.k8s.io/group-name: g}"),
       too_many},
      {"a failed gang holds nothing", two + gang_yaml(3) + members("abc") + after, "z -> n1;"},
      {"and evicts nothing", two + victim + gang_yaml(3) + members("abc") + after, "z -> n2;"},
      {"one that fits may evict", two + victim + gang_yaml(2) + members("ab"), "a -> n2; b -> n1 evicting old;"},
      {"the minimum is enough", two + gang_yaml(2) + members("abc"), "a -> n1; b -> n2; c: 0/2 nodes"},
      {"running members count",
       two + gang_yaml(2) + members("a", "nodeName: n1, schedulingGroup: {podGroupName: g}") + members("b"),
       "b -> n2;"},
      {"members follow the first", two + gang_yaml(2) + members("a") + after + members("b"), "a -> n1; b -> n2; z:"},
      {"too few members", two + gang_yaml(2) + members("a"), "1 of 1 pending fitted, and it has no other members;"},
      {"no PodGroup", two + members("a"), "a: waiting for PodGroup \"g\", which was not found;"},
      {"the basic policy",
       two + group_yaml("scheduling.k8s.io/v1alpha2", "schedulingPolicy: {basic: {}}") + members("abc"), "a -> n1;"},
  });
}

TEST(Gangs, TakeTheTightestDomainThatHoldsThem) {
  std::string racks = node_yaml("n0");
  for (const std::string_view name : {"a1", "a2", "a3", "b1", "b2", "c1", "c2", "d1"})
    racks += node_yaml(name, fmt::format("rack: {}", name[0]));
  const std::string_view by_rack = "{key: rack}";
  expect_answers({
      {"then the first by name", racks + gang_yaml(2, by_rack) + members("pq"), "p -> b1; q -> b2;"},
      {"with less room", racks + pod_yaml("old", "nodeName: c2", "cpu: 1") + gang_yaml(2, by_rack) + members("pq"),
       "p -> c1; q -> c2;"},
      {"all members, if it can", racks + gang_yaml(1, by_rack) + members("pqr"), "p -> a1; q -> a2; r -> a3;"},
      {"where a member runs",
       racks + gang_yaml(2, by_rack) + members("p", "nodeName: a2, schedulingGroup: {podGroupName: g}") + members("q"),
       "q -> a1;"},
      {"without evicting, if it can",
       racks + pod_yaml("old", "nodeName: b1, priority: -1", "cpu: 4") + gang_yaml(2, by_rack) + members("pq"),
       "p -> c1;"},
      {"by annotation",
       racks + group_yaml("scheduling.volcano.sh/v1beta1", "minMember: 2", "annotations: {berth/topology-key: rack}") +
           members("pq"),
       "p -> b1; q -> b2;"},
      {"the minimum, without evicting for the rest", racks + gang_yaml(3, by_rack) + members("pqrs"),
       "preemption: not tried, as the gang has its minimum without it.;"},
      {"or none", racks + gang_yaml(4, by_rack) + members("pqrs"),
       "3 of 4 pending fitted in rack=a, the domain with the most room; s was stopped"},
      {"no such label", racks + gang_yaml(1, "{key: row}") + members("p"), "as no node has the label row"},
  });
}

}  // namespace
}  // namespace berth::test
