#include <gmock/gmock.h>

#include "host/base/input_error.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

TEST(Config, MergesWeightsAsKubeSchedulerDoes) {
  const std::vector<std::pair<std::string_view, int>> cases{
      {"", 3},
      {"plugins: {multiPoint: {enabled: [{name: TaintToleration}]}}", 1},
      {"plugins: {multiPoint: {enabled: [{name: TaintToleration, weight: 7}]}}", 7},
      {"plugins: {score: {enabled: [{name: TaintToleration, weight: 9}]}}", 9},
      {"plugins: {score: {disabled: [{name: '*'}]}}", 0},
      {"plugins: {multiPoint: {disabled: [{name: TaintToleration}]}}", 0},
  };
  for (const auto& [profile, weight] : cases) {
    EXPECT_EQ(config_from(profile).profiles.at(0).weight(Plugin::kTaintToleration), weight) << profile;
  }
}

TEST(Config, APointsOwnListGoesFirst) {
  const Profile profile = config_from("plugins: {filter: {enabled: [{name: NodeResourcesFit}]}}").profiles.at(0);
  EXPECT_EQ(profile.at(Point::kFilter).at(0), Plugin::kNodeResourcesFit);
  EXPECT_EQ(profile.at(Point::kFilter).at(1), Plugin::kNodeUnschedulable);
}

TEST(Config, RefusesWhatKubeSchedulerRefuses) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"plugin: {}", "profiles[0].plugin: unknown field"},
      {"plugins: {score: {enabled: [{name: Magic}]}}",
       "there is no plugin \"Magic\"; the known ones are SchedulingGates"},
      {"plugins: {score: {enabled: [{name: NodePorts}]}}", "NodePorts does not run at this point"},
      {"plugins: {bind: {disabled: [{name: '*'}]}}", "needs a plugin"},
      {"plugins: {preFilter: {disabled: [{name: NodePorts}]}}", "NodePorts must run here"},
      {"pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {}}}]", "scoringStrategy.type: is required"},
      {"pluginConfig: [{name: InterPodAffinity, args: {hardPodAffinityWeight: 101}}]", "must be at most 100"},
      {"pluginConfig: [{name: NodeAffinity}, {name: NodeAffinity}]", "configured twice"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { config_from(each.first); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(each.second)));
  }
}

}  // namespace
}  // namespace berth::test
