#include "host/solver/filters/routes.h"

#include <gtest/gtest.h>

#include "tests/support/solve.h"

namespace berth::test {
namespace {

TEST(Routes, EveryPluginThatFiltersHasOne) {
  for (const PluginInfo& plugin : built_in_plugins()) {
    const FilterRoute route = route_of(plugin.id);
    EXPECT_EQ(info(plugin.id).name, plugin.name) << "the table must be in the enum's order";
    EXPECT_FALSE(is_custom(plugin.id)) << plugin.name;
    EXPECT_NE(route.way, FilterRoute::kCustom) << plugin.name;
    EXPECT_EQ(route.way != FilterRoute::kNotAFilter, plugin.implements(Point::kFilter)) << plugin.name;
  }
}

TEST(Routes, NeitherEnginePassesANodeForAPluginThatIsNoFilterOfTheirs) {
  const Cluster cluster = cluster_from(node_yaml("a") + pod_yaml("large", "", "cpu: 5"));
  SchedulerConfig config;
  config.profiles.front().set_plugins(Point::kFilter, {Plugin::kImageLocality, Plugin::kNodeResourcesFit});
  EXPECT_THROW(Engine{}.place(cluster, config), std::logic_error);
  EXPECT_THROW(evaluate_plainly(cluster, config), std::logic_error);
}

TEST(ClusterState, VerifyNoticesAWrongCount) {
  const Cluster cluster = cluster_from(node_yaml("a") + pod_yaml("running", "nodeName: a", "cpu: 1"));
  ClusterState state(cluster);
  state.verify();
  state.nodes().charge(0, {{{free_column(kCpu), 1}}}, 1);
  EXPECT_THROW(state.verify(), std::logic_error);
}

}  // namespace

}  // namespace berth::test
