// No backend, instruction set, thread count or batch size changes an answer.
#include <gmock/gmock.h>

#include "tests/support/random_cluster.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

std::vector<Engine> engines(RandomCluster& random) {
  std::vector<Engine> all{{}, {.batch_pods = 1, .most_rows = 1}};
  for (const InstructionSet set : supported_instruction_sets()) {
    all.push_back({.instructions = set,
                   .threads = 1 + random.below(4),
                   .batch_pods = 2 + random.below(random.chance(50) ? 10 : 500),
                   .most_rows = random.below(5)});
  }
  return all;
}

class Parity : public testing::TestWithParam<int> {
 protected:
  static int nodes() { return GetParam(); }
  /// Enough to fill a small cluster.
  static int pending() { return nodes() < 1000 ? 30 + 4 * nodes() : 120; }
  static std::uint64_t seed(int trial) { return seed_for(nodes(), trial); }
};

TEST_P(Parity, CpuAgreesWithThePlainEvaluator) {
  for (int trial = 0; trial < (nodes() < 1000 ? 25 : 4); ++trial) {
    RandomCluster random(seed(trial), nodes());
    const Cluster cluster = random.cluster(pending());
    const SchedulerConfig config = random.config();
    const Answers expected = evaluate_plainly(cluster, config);
    for (const Engine& engine : engines(random)) {
      ASSERT_THAT(engine.place(cluster, config), testing::ElementsAreArray(expected))
          << "seed " << seed(trial) << ", " << engine.to_string();
    }
  }
}

TEST_P(Parity, KernelsAgreeWithThePlainEvaluator) {
  if (!can_run_kernels()) GTEST_SKIP() << "it needs nvcc, which `scripts/test ptx` installs";
  for (int trial = 50; trial < (nodes() < 1000 ? 54 : 52); ++trial) {
    RandomCluster random(seed(trial), nodes());
    const Cluster cluster = random.cluster(pending());
    const SchedulerConfig config = random.config();
    const Engine engine{.uses_cuda = true, .batch_pods = trial % 2 == 0 ? 0 : 1 + random.below(20)};
    ASSERT_THAT(engine.place(cluster, config), testing::ElementsAreArray(evaluate_plainly(cluster, config)))
        << "seed " << seed(trial) << ", " << engine.to_string();
  }
}

// Both sides of a warp, a mask's word, four blocks and a tile.
INSTANTIATE_TEST_SUITE_P(Nodes, Parity, testing::Values(1, 5, 31, 32, 33, 63, 64, 65, 1023, 1024, 1025, 2047, 2049),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace berth::test
