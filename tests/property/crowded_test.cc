// Many pods of nearly one size preempt in a full cluster, so that they share cost floors.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/dice.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

class CrowdedCluster : public Dice {
 public:
  using Dice::Dice;

  std::string manifests() {
    // Size classes are fractions of the largest node, so one that takes no pods sets their width.
    const int scale = one_of({1, 16, 256});
    std::string all = node("giant", 16 * scale, "unschedulable: true");
    for (int app = 0; app < 3; ++app) all += budget(app);
    for (int number = 0; number < 20; ++number) {
      const std::string name = fmt::format("n{}", number);
      all += node(name, 16, "");
      for (int pod = 0; pod < 11; ++pod) all += running(fmt::format("{}-{}", name, pod), name);
    }
    for (int pod = 0; pod < 70; ++pod) all += pending(fmt::format("p{}", pod));
    return all;
  }

 private:
  static std::string node(std::string_view name, int size, std::string_view spec) {
    return fmt::format(
        "--- {{apiVersion: v1, kind: Node, metadata: {{name: {0}, labels: {{host: {0}}}}}, spec: {{{1}}}, "
        "status: {{allocatable: {{cpu: {2}, memory: {2}Gi, pods: 12}}}}}}\n",
        name, spec, size);
  }

  std::string budget(int app) {
    return fmt::format(
        "--- {{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: a{0}}}, "
        "spec: {{selector: {{matchLabels: {{app: a{0}}}}}}}, status: {{disruptionsAllowed: {1}}}}}\n",
        app, below(12));
  }

  std::string requests(int least, int spread) {
    const int millicores = least + below(spread);
    return fmt::format("cpu: {}m, memory: {}Mi", millicores, least + below(spread));
  }

  std::string running(std::string_view name, std::string_view on) {
    const std::string spec = fmt::format("nodeName: {}, priority: {}", on, one_of({0, 0, 10, 150}));
    const std::string labels = fmt::format("labels: {{app: a{}}}", below(8));
    std::string pod = pod_yaml(name, spec, requests(200, 2400), labels);
    return pod.insert(pod.size() - 2, fmt::format(", status: {{startTime: 2025-01-01T00:0{}:00Z}}", below(6)));
  }

  std::string pending(std::string_view name) {
    std::string spec = fmt::format("priority: {}", one_of({100, 200}));
    if (chance(15)) {
      spec +=
          ", affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
          "[{topologyKey: host, labelSelector: {matchLabels: {app: a5}}}]}}";
    }
    return pod_yaml(name, spec, requests(2200, 1800));
  }
};

TEST(CrowdedCluster, PreemptionAgreesWithThePlainEvaluator) {
  for (int trial = 0; trial < 40; ++trial) {
    const std::uint64_t seed = seed_for(20, trial);
    const Cluster cluster = cluster_from(CrowdedCluster(seed).manifests());
    const Answers expected = evaluate_plainly(cluster, {});
    ASSERT_THAT(expected, testing::Contains(testing::HasSubstr("evicting")).Times(testing::Gt(30)));
    ASSERT_THAT(Engine{}.place(cluster, {}), testing::ElementsAreArray(expected)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace berth::test
