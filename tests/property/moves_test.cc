// Plans that move pods, held to an ordinary drain on seeded clusters that use every rule.
#include <gtest/gtest.h>

#include "host/plan/moves/consolidate.h"
#include "host/plan/moves/make_room.h"
#include "host/plan/moves/upgrade.h"
#include "tests/support/random_additions.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

constexpr int kMovesSeeds = 30;

/// In which every running pod has a controller.
struct MovableCluster {
  explicit MovableCluster(int seed) : random(seed_for(kNodes, seed), kNodes) {
    add_some(random, cluster, config);
    for (Pod& pod : cluster.pods) {
      if (!pod.holds_node() || pod.pod_template->owner.kind != OwnerKind::kNone) continue;
      pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& own) {
        own.owner = {OwnerKind::kReplicaSet, Symbol(pod.name)};
      });
    }
  }

  static constexpr int kNodes = 8;
  RandomCluster random;
  Cluster cluster = random.cluster(12);
  SchedulerConfig config = random.config();
  std::unique_ptr<Backend> backend = make_cpu_backend(InstructionSet::kPortable);
  plan::Engine engine{config, *backend, host_kernels(InstructionSet::kPortable)};
};

TEST(Moves, AnOrdinaryDrainOfTheRemovableNodesPlacesEveryPodAlike) {
  std::size_t moves = 0;
  for (int seed = 0; seed < kMovesSeeds; ++seed) {
    SCOPED_TRACE(seed);
    MovableCluster given(seed);
    std::erase_if(given.cluster.pods, [seed](const Pod& pod) { return pod.is_pending() && seed % 2 == 0; });
    const plan::Consolidation result = plan::consolidate({.effort = 0.005}, given.cluster, given.engine);
    EXPECT_EQ(result.removable().size() + result.kept.size(), given.cluster.nodes.size());
    if (result.removable().empty()) continue;

    plan::DrainOptions options = plan::MoveOptions::drain_options();
    for (const Symbol node : result.removable()) options.nodes.emplace_back(node.text());
    Cluster copy = given.cluster;
    const plan::DrainPlan drain = plan::plan_drain(options, copy, given.engine);
    EXPECT_TRUE(drain.blocked.empty() && drain.played.all_fits() && drain.returned().empty());
    EXPECT_EQ(drain.played.count_victims(), 0);
    if (result.robustness != plan::Robustness::kPodByPod) {
      EXPECT_EQ(answers_of(result.plan.drain.played.placements), answers_of(drain.played.placements));
    }
    moves += drain.played.placements.size();
  }
  EXPECT_GT(moves, 0);
}

TEST(Moves, RoomIsMadeWithoutStrandingOrPreempting) {
  std::size_t moves = 0;
  for (int seed = 0; seed < kMovesSeeds; ++seed) {
    const MovableCluster given(seed);
    for (const Pod* pod : given.cluster.queue()) {
      SCOPED_TRACE(fmt::format("{} in {}", pod->name, seed));
      Cluster copy = given.cluster;
      const plan::Room room =
          plan::make_room(copy.pods[pod - given.cluster.pods.data()], {.effort = 0.002}, copy, given.engine);
      if (room.plan.actions.empty()) continue;
      const plan::PlayResult& played = room.plan.drain.played;
      EXPECT_TRUE(!room.node.empty() && played.all_fits() && played.count_victims() == 0);
      for (const Decision& each : room.plan.moves()) EXPECT_NE(each.node, each.pod->displaced_from);
      EXPECT_EQ(room.plan.nodes(plan::Action::Kind::kCordon).size(),
                room.plan.nodes(plan::Action::Kind::kUncordon).size());
      moves += room.plan.moves().size();
    }
  }
  EXPECT_GT(moves, 0);
}

TEST(Moves, AnUpgradeLeavesNoPodOnAnOldNode) {
  int completed = 0;
  for (int seed = 0; seed < kMovesSeeds; ++seed) {
    SCOPED_TRACE(seed);
    MovableCluster given(seed);
    plan::DrainOptions options = plan::MoveOptions::drain_options();
    for (const NodePtr& node : std::span(given.cluster.nodes).first(3)) options.nodes.emplace_back(node->name.text());
    const std::size_t nodes = given.cluster.nodes.size();
    const plan::Upgrade upgrade = plan::plan_upgrade(options, {seed % 3, 1}, given.cluster, given.engine, {});
    if (!upgrade.completes()) continue;
    ++completed;
    EXPECT_EQ(upgrade.loads_after.size(), nodes);
    const absl::flat_hash_set<const Pod*> gone = upgrade.plan.drain.played.gone_pods();
    const auto expect_not_on_old = [&](const Pod& pod, Symbol node) {
      EXPECT_TRUE(gone.contains(&pod) || std::ranges::count(upgrade.nodes, node) == 0) << pod.name;
    };
    for (const Pod& pod : given.cluster.pods) expect_not_on_old(pod, pod.holds_node() ? pod.node : Symbol());
    for (const Decision& each : upgrade.plan.drain.played.placements) {
      if (each.victims.empty()) expect_not_on_old(*each.pod, each.node);
    }
  }
  EXPECT_GT(completed, 0);
}

}  // namespace
}  // namespace berth::test
