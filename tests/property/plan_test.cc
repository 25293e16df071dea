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
      const plan::PlayResult played = plan::play_queue(smaller, engine);
      EXPECT_EQ(answers_of(played.placements), answers_of(place_plainly(smaller, smaller.queue())));
      EXPECT_EQ(std::tuple(scenario.displaced, scenario.stranded, scenario.evicted),
                std::tuple(std::ssize(played.placements), played.count_setbacks(), played.count_victims()))
          << scenario.domain.text();
    }
  }
}

TEST_P(Questions, CapacityFitsAndOneMoreDoesNot) {
  std::vector<Pod> sample = random.pending_pods(1 + GetParam() % 2);
  for (Pod& each : sample)
    each.pod_template = changed_template(*each.pod_template, [](PodTemplate& own) { own.gang = {}; });
  plan::settle_queue(cluster.queue(), cluster, engine);
  std::erase_if(cluster.pods, std::mem_fn(&Pod::is_pending));
  const plan::Headroom headroom = plan::measure_headroom(sample, cluster, engine);

  std::vector<const Pod*> queue;
  for (std::size_t index = 0; index < (headroom.fits + 1) * sample.size(); ++index)
    queue.push_back(&headroom.made->at(index));
  const std::vector<Decision> decisions = place_plainly(cluster, queue);
  const auto failed = std::ranges::find_if(decisions, [](const Decision& each) { return each.failure != nullptr; });
  EXPECT_GE(failed - decisions.begin(), headroom.fits * std::ssize(sample));
  EXPECT_NE(failed, decisions.end());
}

TEST_P(Questions, AnExplanationAgreesWithPlacing) {
  for (const Decision& decision : place_plainly(cluster, cluster.queue())) {
    Cluster copy = cluster;
    const Pod& pod = *decision.pod;
    const plan::Explanation explanation = plan::explain(pod.pod_template->name_space, pod.name, copy, engine);
    EXPECT_EQ(answers_of(explanation.played.placements), answers_of({&decision, 1}));
    if (!pod.pod_template->gang.empty()) continue;
    const bool any_is_feasible =
        std::ranges::any_of(explanation.nodes, [](const auto& node) { return node.objections.empty(); });
    EXPECT_EQ(any_is_feasible, !decision.failure && decision.victims.empty()) << pod.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Questions, testing::Range(0, 30));

}  // namespace
}  // namespace berth::test
