#include <fmt/format.h>

#include "tests/support/table.h"

namespace berth::test {
namespace {

std::string with_status(std::string pod, std::string_view status) {
  return pod.insert(pod.size() - 2, fmt::format(", status: {{{}}}", status));
}

std::string running(std::string_view name, std::string_view node, int priority, int cpus, int minute = 0) {
  return with_status(pod_yaml(name, fmt::format("nodeName: {}, priority: {}", node, priority),
                              fmt::format("cpu: {}", cpus), fmt::format("labels: {{app: {}}}", name)),
                     fmt::format("startTime: 2025-01-01T00:{:02}:00Z", minute));
}

std::string urgent(std::string_view name, int cpus, std::string_view spec = "") {
  return pod_yaml(name, fmt::format("priority: 100, {}", spec), fmt::format("cpu: {}", cpus));
}

TEST(Preemption, ChoosesVictimsAndNodeAsKubeSchedulerDoes) {
  const std::string two = node_yaml("n1") + node_yaml("n2");
  const auto budget = [](int allowed) {
    return fmt::format(
        "--- {{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: b}}, status: {{disruptionsAllowed: "
        "{}}}, "
        "spec: {{selector: {{matchExpressions: [{{key: app, operator: In, values: [a, b]}}]}}}}}}\n",
        allowed);
  };
  expect_answers({
      {"only as many as needed, the youngest first",
       node_yaml("n1") + running("a", "n1", 0, 2, 1) + running("b", "n1", 0, 2, 2) + urgent("p", 2),
       "p -> n1 evicting b;"},
      {"the lowest top priority",
       two + running("a", "n1", 5, 4) + running("b", "n2", 4, 2) + running("c", "n2", 4, 2) + urgent("p", 4),
       "p -> n2 evicting b c;"},
      {"then the fewest",
       two + running("a", "n1", 0, 2) + running("b", "n1", 0, 2) + running("c", "n2", 0, 4) + urgent("p", 4),
       "p -> n2 evicting c;"},
      {"then the latest start", two + running("a", "n1", 0, 4, 1) + running("b", "n2", 0, 4, 2) + urgent("p", 4),
       "p -> n2"},
      {"a budget outweighs priority",
       two + budget(0) + running("a", "n1", 0, 4) + running("c", "n2", 9, 4) + urgent("p", 4), "p -> n2"},
      {"a victim uses up its budget",
       two + node_yaml("n3") + budget(1) + running("a", "n1", 0, 4) + running("b", "n2", 0, 4) +
           running("c", "n3", 9, 4) + urgent("p", 4) + urgent("q", 4),
       "p -> n1 evicting a; q -> n3"},
      {"nothing goes in vain", node_yaml("n1") + running("a", "n1", 0, 1) + running("b", "n1", 100, 3) + urgent("p", 2),
       "preemption: 0/1 nodes are available: 1 Insufficient cpu.;"},
      {"Never", node_yaml("n1") + running("a", "n1", 0, 4) + urgent("p", 2, "preemptionPolicy: Never"),
       "preemption: not eligible due to preemptionPolicy=Never.;"},
      {"later pods see the room",
       node_yaml("n1") + running("a", "n1", 0, 4) + urgent("p", 1) + pod_yaml("q", "", "cpu: 3"), "q -> n1;"},
  });
}

TEST(Preemption, NominatedPodsKeepTheirNodes) {
  const std::string nominated = with_status(urgent("nominee", 3), "nominatedNodeName: n1");
  const std::string leaving =
      with_status(pod_yaml("a", "nodeName: n1", "cpu: 2", "deletionTimestamp: 2025-01-01T00:00:00Z"),
                  "conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]");
  expect_answers({
      {"without scoring", node_yaml("n1") + node_yaml("n2") + running("a", "n1", 0, 1) + nominated, "nominee -> n1;"},
      {"from an equal that is ahead", node_yaml("n1") + urgent("p", 2) + nominated,
       "p: 0/1 nodes are available: 1 Insufficient cpu"},
      {"but not from a higher priority", node_yaml("n1") + pod_yaml("p", "priority: 200", "cpu: 2") + nominated,
       "p -> n1;"},
      {"while the victim terminates, and from later pods too",
       node_yaml("n1") + leaving + nominated + pod_yaml("p", "", "cpu: 1"),
       "not eligible due to a terminating pod on the nominated node.; p: 0/1 nodes"},
  });
}

}  // namespace
}  // namespace berth::test
