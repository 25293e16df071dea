// The rules that no recording covers, against the rows of upstream's own test tables.
#include <gmock/gmock.h>

#include "host/reference/evaluator.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

TEST(Rules, AreTheNearestToAVersion) {
  const std::vector<std::pair<std::string_view, std::int32_t>> rows{
      {"v1.33.4-gke.100", 33}, {"v1.36.0+k3s1", 36}, {"1.35", 35}, {"v1.9.0", 32}, {"v1.99.0", 37}};
  for (const auto& [version, minor] : rows) EXPECT_EQ(Rules::nearest_to(minor_of(version)).minor, minor) << version;
  for (const std::string_view each : {"", "1.31", "1.38", "v1.34", "1.34.3", "34"})
    EXPECT_FALSE(Rules::parse(each)) << each;
  EXPECT_EQ(minor_of("fake"), 0);
}

struct BalanceRow {
  std::array<std::int64_t, 3> allocatable;  ///< Millicores, bytes and GPUs.
  std::array<std::int64_t, 3> requested;
  std::array<std::int64_t, 3> pod;
  std::int64_t score;
};

std::string resources_of(const std::array<std::int64_t, 3>& amounts) {
  return fmt::format("cpu: {}m, memory: '{}', x.com/gpu: '{}'", amounts[0], amounts[1], amounts[2]);
}

TEST(Rules, BalanceScoresTheChangeFrom136) {
  const std::vector<BalanceRow> rows{
      {{4000, 10000}, {}, {3000, 5000}, 68},
      {{6000, 10000}, {}, {3000, 5000}, 75},
      {{10000, 20000}, {3000}, {3000, 5000}, 73},
      {{10000, 20000}, {3000, 5000}, {3000, 5000}, 74},
      {{10000, 50000}, {3000, 5000}, {3000, 5000}, 70},
      {{3000, 5000}, {3000}, {0, 5000}, 100},
      {{3000, 5000}, {}, {0, 5000}, 50},
      {{6000, 10000}, {3000}, {3000}, 62},
      {{6000, 10000}, {3000, 5000}, {3000}, 62},
      {{3500, 40000, 8}, {3000, 5000, 3}, {0, 0, 1}, 75},
      {{3500, 40000, 8}, {3000, 5000}, {0, 0, 1}, 76},
      {{3500, 40000, 8}, {}, {3000, 5000}, 56},
      {{3500, 40000, 8}, {3000}, {0, 0, 1}, 76},
  };
  SchedulerConfig config;
  config.profiles.front().balanced_resources.push_back({Symbol("x.com/gpu")});
  config.set_rules({36});
  for (const BalanceRow& row : rows) {
    std::string manifests = pod_yaml("p", "", resources_of(row.pod));
    for (const char* node : {"a", "b"}) {
      manifests +=
          fmt::format(
              "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {}}}, status: {{allocatable: {{pods: 9, {}}}}}}}\n",
              node, resources_of(row.allocatable)) +
          pod_yaml(fmt::format("on-{}", node), fmt::format("nodeName: {}", node), resources_of(row.requested));
    }
    const Cluster cluster = cluster_from(manifests);
    const ScoreTable table = reference::Evaluator(cluster, config).next().scores.value_or(ScoreTable{});
    EXPECT_THAT(table.plugins,
                testing::Contains(testing::Pair("NodeResourcesBalancedAllocation", testing::Each(row.score))))
        << resources_of(row.allocatable) << " holding " << resources_of(row.requested);
  }
}

TEST(Rules, DeviceScoresAreNormalisedToTheBest) {
  using Scores = std::vector<std::int64_t>;
  const std::vector<std::pair<Scores, Scores>> rows{{{0}, {0}},
                                                    {{42}, {100}},
                                                    {{8, 8}, {100, 100}},
                                                    {{99, 98, 97}, {100, 98, 97}},
                                                    {{INT32_MAX, INT32_MAX - 1, 1, 0}, {100, 99, 0, 0}}};
  for (auto [scores, expected] : rows) {
    normalise_device_scores(scores);
    EXPECT_EQ(scores, expected);
  }
}

}  // namespace
}  // namespace berth::test
