#include "host/model/quantity.h"

#include <gtest/gtest.h>

#include "host/model/requests.h"
#include "tests/support/solve.h"

namespace berth::test {
namespace {

TEST(Quantity, ParsesExactlyAndRoundsUp) {
  struct Case {
    std::string_view text;
    std::int64_t millicores;
    std::int64_t bytes;
  };
  const std::vector<Case> cases{
      {"0", 0, 0},
      {"250m", 250, 1},
      {" 2 ", 2000, 2},
      {"+.5", 500, 1},
      {"0.0001", 1, 1},
      {"1500000n", 2, 1},
      {"1.e2", 100'000, 100},
      {"12e-1", 1200, 2},
      {"1.5Ki", 1'536'000, 1536},
      {"0.1Mi", 104'857'600, 104'858},
      {"129M", 129'000'000'000, 129'000'000},
      {"9007199254740993", kMaxAmount, 9'007'199'254'740'993},
      {"1.00000000000000000000000000000001", 1001, 2},
      {"1E", kMaxAmount, 1'000'000'000'000'000'000},
      {"99Ei", kMaxAmount, kMaxAmount},
      {"1e2000000000", kMaxAmount, kMaxAmount},
      {"1e-2000000000", 1, 1},
      {"Ki", 0, 0},
      {".", 0, 0},
  };
  for (const auto& [text, millicores, bytes] : cases) {
    const std::optional<Quantity> parsed = Quantity::parse(text);
    ASSERT_TRUE(parsed) << text;
    EXPECT_EQ(parsed->amount(names::kCpu), millicores) << text;
    EXPECT_EQ(parsed->amount(names::kMemory), bytes) << text;
  }
}

TEST(Quantity, RefusesWhatTheApiServerRefuses) {
  for (const std::string_view text : {"", "1K", "1e", "1e3m", "1GB", "1 Gi", "1gi", "1,5", "0x10", "1.2.3", "1Mii"}) {
    EXPECT_FALSE(Quantity::parse(text)) << text;
  }
}

TEST(Requests, AddUpAsEachUseDoes) {
  const auto cpu = [](std::string_view amount, std::string_view more = "") {
    return "{name: c, resources: {requests: {cpu: " + std::string(amount) + "}}" + std::string(more) + "}";
  };
  const std::string_view sidecar = ", restartPolicy: Always";
  struct Case {
    std::string_view name;
    std::string spec;
    std::int64_t in_filter;
    std::int64_t in_score;
  };
  const std::vector<Case> cases{
      {"containers add up", "containers: [" + cpu("1") + "," + cpu("2") + "]", 3000, 3000},
      {"no request scores as a little", "containers: [{name: a}, {name: b}]", 0, 200},
      {"an explicit zero stays", "containers: [" + cpu("0") + "]", 0, 0},
      {"a limit stands in for a request", "containers: [{name: c, resources: {limits: {cpu: 2}}}]", 2000, 2000},
      {"the largest init container counts", "initContainers: [" + cpu("3") + "," + cpu("2") + "]", 3000, 3000},
      {"a sidecar runs beside later ones", "initContainers: [" + cpu("1", sidecar) + "," + cpu("3") + "]", 4000, 4000},
      {"but not earlier ones", "initContainers: [" + cpu("3") + "," + cpu("1", sidecar) + "]", 3000, 3000},
      {"overhead is added", "overhead: {cpu: 10m}", 1010, 1010},
      {"pod-level requests replace, in the filter", "resources: {requests: {cpu: 3}}", 3000, 1000},
  };
  for (const auto& [name, spec, in_filter, in_score] : cases) {
    const Cluster cluster = cluster_from(pod_yaml("p", spec, "cpu: 1", "uid: admitted"));
    const auto millicores = [&](RequestUse use) {
      return total_requests(cluster.pods[0].spec(), use).get(names::kCpu).amount(names::kCpu);
    };
    EXPECT_EQ(millicores(RequestUse::kFilter), in_filter) << name;
    EXPECT_EQ(millicores(RequestUse::kScore), in_score) << name;
  }
}

TEST(Quantity, AHugeNegativeAmountDoesNotWrapAround) {
  EXPECT_EQ(Quantity::parse("-33720363372036854")->amount(names::kCpu), -kMaxAmount);
}

}  // namespace
}  // namespace berth::test
