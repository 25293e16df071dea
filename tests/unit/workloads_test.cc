#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/base/input_error.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

std::string workload_yaml(std::string_view kind, std::string_view spec, std::string_view status = "") {
  return fmt::format(
      "--- {{apiVersion: {}/v1, kind: {}, metadata: {{name: w}}, status: {{{}}}, spec: {{selector: {{matchLabels: "
      "{{app: w}}}}, template: {{metadata: {{labels: {{app: w}}}}, spec: {{containers: [{{name: c}}]}}}}, {}}}}}\n",
      kind == "Job" ? "batch" : "apps", kind, status, spec);
}

TEST(Workloads, MakeThePodsThatTheyLack) {
  const auto owned = [](std::string_view name, std::string_view kind, std::string_view more = "") {
    return pod_yaml(
        name, "nodeName: n1", "",
        fmt::format("ownerReferences: [{{apiVersion: apps/v1, kind: {}, name: w, controller: true}}], {}", kind, more));
  };
  const std::string_view terminating = "deletionTimestamp: 2025-01-01T00:00:00Z";
  const std::vector<std::tuple<std::string_view, std::string, std::string_view>> cases{
      {"one replica by default", workload_yaml("Deployment", ""), "w-0"},
      {"none", workload_yaml("Deployment", "replicas: 0"), ""},
      {"names in use are skipped", workload_yaml("ReplicaSet", "replicas: 2") + owned("w-0", "ReplicaSet"), "w-1"},
      {"a terminating replica is replaced", workload_yaml("ReplicaSet", "") + owned("x", "ReplicaSet", terminating),
       "w-0"},
      {"but not a StatefulSet's", workload_yaml("StatefulSet", "") + owned("w-0", "StatefulSet", terminating), ""},
      {"a gap in its ordinals",
       workload_yaml("StatefulSet", "replicas: 2") + owned("w-0", "StatefulSet") + owned("w-5", "StatefulSet"), "w-1"},
      {"a first ordinal", workload_yaml("StatefulSet", "replicas: 2, ordinals: {start: 5}"), "w-5 w-6"},
      {"a Job's parallelism", workload_yaml("Job", "parallelism: 2, completions: 9"), "w-0 w-1"},
      {"its last completion", workload_yaml("Job", "parallelism: 2, completions: 9", "succeeded: 8"), "w-0"},
      {"open indexes",
       workload_yaml("Job", "completionMode: Indexed, parallelism: 2, completions: 9",
                     "succeeded: 4, completedIndexes: '0,2-4'"),
       "w-1 w-5"},
      {"failed indexes",
       workload_yaml("Job", "completionMode: Indexed, parallelism: 4, completions: 4",
                     "succeeded: 1, completedIndexes: '1', failedIndexes: '0,2'"),
       "w-3"},
      {"a suspended Job is tried as one run", workload_yaml("Job", "suspend: true"), "w-0"},
      {"a DaemonSet enters a cordon, but not a taint",
       workload_yaml("DaemonSet", "") + node_yaml("n1", "", "unschedulable: true") +
           node_yaml("n2", "", "taints: [{key: k, effect: NoSchedule}]"),
       "w-n1"},
  };
  for (const auto& [name, manifests, expected] : cases) {
    const Cluster cluster = cluster_from(manifests);
    std::vector<std::string> names;
    for (const Pod* pod : cluster.queue()) names.push_back(pod->name);
    EXPECT_EQ(fmt::to_string(fmt::join(names, " ")), expected) << name;
  }
}

TEST(Workloads, TooManyReplicasAreRefused) {
  EXPECT_THAT([] { cluster_from(workload_yaml("Deployment", "replicas: 2000000000")); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("Deployment default/w: spec.replicas")));
}

}  // namespace
}  // namespace berth::test
