// The questions' answers, held to the plain evaluator on seeded clusters.
#include <gtest/gtest.h>

#include "host/plan/capacity.h"
#include "host/plan/explain/explain.h"
#include "host/plan/sweep.h"
#include "host/plan/what_if.h"
#include "host/reference/evaluator.h"
#include "tests/support/random_additions.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

constexpr int kClusterNodes = 12;

class Questions : public testing::TestWithParam<int> {
 protected:
  Questions() { add_some(random, cluster, config); }

  std::vector<Decision> place_plainly(const Cluster& changed, const std::vector<const Pod*>& queue) const {
    reference::Evaluator evaluator(changed, config, queue);
    std::vector<Decision> decisions(queue.size());
    std::ranges::generate(decisions, [&] { return evaluator.next().decision; });
    return decisions;
  }

  RandomCluster random{seed_for(kClusterNodes, GetParam()), kClusterNodes};
  Cluster cluster = random.cluster(20);
  SchedulerConfig config = random.config();
  std::unique_ptr<Backend> backend = make_cpu_backend(InstructionSet::kPortable);
  plan::Engine engine{config, *backend, host_kernels(InstructionSet::kPortable)};
};

TEST_P(Questions, EachScenarioOfASweepEqualsRemovingItsNodes) {
  std::erase_if(cluster.pods, std::mem_fn(&Pod::is_pending));
  for (const Symbol label : {names::kHostname, names::kZone}) {
    for (const plan::Scenario& scenario : plan::sweep(label, {}, cluster, engine)) {
      Cluster smaller = cluster;
      plan::apply({.remove_nodes = {fmt::format("{}={}", label.text(), scenario.domain.text())}}, smaller);
      plan::Scenario expected;
      for (const Decision& decision : place_plainly(smaller, smaller.queue())) {
        ++expected.displaced;
        expected.stranded += decision.failure ? 1 : 0;
        expected.evicted += std::ssize(decision.victims);
      }
      EXPECT_EQ(std::tie(scenario.displaced, scenario.stranded, scenario.evicted),
                std::tie(expected.displaced, expected.stranded, expected.evicted))
          << scenario.domain.text();
    }
  }
}

TEST_P(Questions, CapacityFitsAndOneMoreDoesNot) {
  const std::vector<Pod> sample = random.pending_pods(1 + GetParam() % 2);
  Cluster fuller = cluster;
  const std::int64_t fits = plan::measure_headroom(sample, fuller, engine).fits;

  std::vector<const Pod*> queue = fuller.queue();
  const Pod* first_copy = &fuller.pods[cluster.pods.size()];
  std::erase_if(queue, [&](const Pod* pod) { return pod >= first_copy; });
  const std::int64_t first_of_last_set = std::ssize(queue) + fits * std::ssize(sample);
  for (const Pod& copy : std::span(first_copy, (fits + 1) * sample.size())) queue.push_back(&copy);
  const std::vector<Decision> decisions = place_plainly(fuller, queue);
  const auto failed =
      std::ranges::find_if(decisions, [&](const Decision& each) { return each.pod >= first_copy && each.failure; });
  EXPECT_GE(failed - decisions.begin(), first_of_last_set);
  EXPECT_NE(failed, decisions.end());
}

TEST_P(Questions, AnExplanationAgreesWithPlacing) {
  for (const Decision& decision : place_plainly(cluster, cluster.queue())) {
    Cluster copy = cluster;
    const Pod& pod = *decision.pod;
    const plan::Explanation explanation = plan::explain(pod.pod_template->name_space, pod.name, copy, engine);
    EXPECT_EQ(answers_of({&explanation.decision, 1}), answers_of({&decision, 1}));
    if (!pod.pod_template->gang.empty()) continue;
    const bool any_is_feasible =
        std::ranges::any_of(explanation.nodes, [](const auto& node) { return node.objections.empty(); });
    EXPECT_EQ(any_is_feasible, !decision.failure && decision.victims.empty()) << pod.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Questions, testing::Range(0, 30));

}  // namespace
}  // namespace berth::test
