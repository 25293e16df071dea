// Preemption, volumes, gangs and extensions together. The invariants are checked from the answers alone.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "host/base/find_in.h"
#include "host/model/requests.h"
#include "tests/support/random_additions.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

struct Scenario {
  Scenario(std::uint64_t seed, int nodes)
      : random(seed, nodes), cluster(random.cluster(30 + 4 * std::min(nodes, 40))), config(random.config()) {
    add_some(random, cluster, config);
  }

  RandomCluster random;
  Cluster cluster;
  SchedulerConfig config;
};

/// Follows decisions with nothing but a set of pods for each node.
class Ledger {
 public:
  explicit Ledger(const Cluster& cluster) : gangs_(cluster.gangs) {
    for (const NodePtr& node : cluster.nodes) nodes_[node->name] = node.get();
    for (const Pod& pod : cluster.pods) {
      if (pod.holds_node()) pods_[pod.node].insert(&pod);
    }
  }

  void follow(const Decision& decision) {
    if (decision.failure) {
      EXPECT_THAT(decision.victims, testing::IsEmpty());
      return;
    }
    for (const Pod* victim : decision.victims) {
      EXPECT_LT(victim->pod_template->priority, decision.pod->pod_template->priority);
      EXPECT_EQ(pods_[victim->node].erase(victim), 1U);
      EXPECT_TRUE(victim->node == decision.node || !victim->pod_template->gang.empty());
    }
    for (const Pod* victim : decision.victims) {
      const Gang* gang = victim->terminating ? nullptr : find_in(gangs_, gang_key(*victim));
      if (gang == nullptr || members_of(*gang) == 0) continue;
      EXPECT_TRUE(members_of(*gang) >= gang->min_members && !gang->is_disrupted_whole) << gang->name.text();
    }
    const std::set<const Pod*>& others = pods_[decision.node];
    const ResourceList& allocatable = nodes_.at(decision.node)->allocatable;
    EXPECT_LT(std::ssize(others), allocatable.get(names::kPods).amount(names::kPods));
    for (auto [name, sum] : total_requests(decision.pod->spec(), RequestUse::kFilter)) {
      if (sum == Quantity{}) continue;
      for (const Pod* other : others) sum = sum + total_requests(other->spec(), RequestUse::kHeld).get(name);
      EXPECT_TRUE(sum <= allocatable.get(name)) << decision.pod->name << " overfills " << name.text();
    }
    pods_[decision.node].insert(decision.pod);
  }

  std::int32_t members_of(const Gang& gang) const {
    std::int32_t members = 0;
    for (const auto& [node, pods] : pods_) {
      for (const Pod* pod : pods) members += pod->pod_template->gang == gang.name && !pod->terminating ? 1 : 0;
    }
    return members;
  }

  Symbol label(Symbol node, Symbol key) const { return nodes_.at(node)->labels.get(key); }

 private:
  const Gangs& gangs_;
  std::map<Symbol, const Node*> nodes_;
  std::map<Symbol, std::set<const Pod*>> pods_;
};

class Cycle : public testing::TestWithParam<int> {
 protected:
  static int trials() { return GetParam() < 1000 ? 30 : 3; }
  static std::uint64_t seed(int trial) { return seed_for(GetParam(), trial); }
};

TEST_P(Cycle, EveryEngineAgreesWithThePlainEvaluator) {
  for (int trial = 0; trial < trials(); ++trial) {
    Scenario scenario(seed(trial), GetParam());
    const Answers expected = evaluate_plainly(scenario.cluster, scenario.config);
    std::vector<Engine> engines{
        {}, {.threads = 3, .batch_pods = 1 + scenario.random.below(9), .most_rows = 1 + scenario.random.below(3)}};
    if (trial < 3 && can_run_kernels()) engines.push_back({.uses_cuda = true});
    for (const Engine& engine : engines) {
      ASSERT_THAT(engine.place(scenario.cluster, scenario.config), testing::ElementsAreArray(expected))
          << "seed " << seed(trial) << ", " << engine.to_string();
    }
  }
}

TEST_P(Cycle, NoNodeIsOverfilledAndNoGangIsPartial) {
  std::map<bool, int> gangs_by_success;
  for (int trial = 0; trial < trials(); ++trial) {
    SCOPED_TRACE(seed(trial));
    Scenario scenario(seed(trial), GetParam());
    if (scenario.cluster.gangs.empty()) add_gangs(scenario.random, scenario.cluster);
    ClusterState state(scenario.cluster);
    const std::vector<Decision> decisions = Engine{}.place(scenario.cluster.queue(), state, {});
    Ledger ledger(scenario.cluster);
    std::set<Symbol> domains;
    for (const Decision& each : decisions) {
      ledger.follow(each);
      const Gang* gang =
          find_in(scenario.cluster.gangs, {each.pod->pod_template->name_space, each.pod->pod_template->gang});
      if (gang == nullptr || gang->asks_nothing()) continue;
      if (!each.failure) domains.insert(ledger.label(each.node, gang->topology_key));
      if (&each != &decisions.back() && (&each + 1)->pod->pod_template->gang == gang->name) continue;
      ++gangs_by_success[!domains.empty()];
      EXPECT_TRUE(domains.empty() || ledger.members_of(*gang) >= gang->min_members) << gang->name.text();
      EXPECT_LE(std::exchange(domains, {}).size(), 1U) << gang->name.text();
    }
  }
  EXPECT_EQ(gangs_by_success.size(), 2U) << "some gangs should fit, and some not";
}

TEST_P(Cycle, RollingBackRestoresPodsBudgetsAndVolumes) {
  for (int trial = 0; trial < trials(); ++trial) {
    Scenario scenario(seed(trial), GetParam());
    std::vector<const Pod*> queue = scenario.cluster.queue();
    ClusterState state(scenario.cluster);
    state.undo_log().begin_trial();
    Engine{}.place(std::span(queue).subspan(queue.size() / 9), state, scenario.config);
    state.undo_log().roll_back();
    ASSERT_THAT(answers_of(Engine{}.place(queue, state, scenario.config)),
                testing::ElementsAreArray(Engine{}.place(scenario.cluster, scenario.config)))
        << "seed " << seed(trial);
  }
}

INSTANTIATE_TEST_SUITE_P(Nodes, Cycle, testing::Values(4, 13, 33, 65, 1025), testing::PrintToStringParamName());

}  // namespace
}  // namespace berth::test
