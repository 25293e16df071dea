#include "host/model/selector.h"

#include <gtest/gtest.h>

#include "host/model/taint.h"

namespace berth::test {
namespace {

TEST(Requirement, AppliesEachOperator) {
  using enum Operator;
  struct Case {
    Operator op;
    std::vector<Symbol> values;
    std::string_view passes;  ///< For the labels "5", "ssd" and none.
  };
  const Symbol key("key");
  const Symbol five("5");
  const Symbol ssd("ssd");
  const std::vector<Case> cases{
      {kIn, {ssd}, "-+-"},         {kNotIn, {ssd}, "+-+"}, {kExists, {}, "++-"},         {kDoesNotExist, {}, "--+"},
      {kGt, {Symbol("4")}, "+--"}, {kGt, {five}, "---"},   {kLt, {Symbol("10")}, "+--"}, {kLt, {Symbol("many")}, "---"},
  };
  for (const auto& [op, values, passes] : cases) {
    std::string results;
    for (const Labels& labels : {Labels{{key, five}}, Labels{{key, ssd}}, Labels{}}) {
      results += Requirement{key, op, values}.matches(labels) ? '+' : '-';
    }
    EXPECT_EQ(results, passes) << "operator " << static_cast<int>(op);
  }
}

TEST(Toleration, MatchesByKeyValueAndEffect) {
  using enum TaintEffect;
  const Symbol key("key");
  const Symbol value("value");
  const Symbol other("other");
  const std::vector<std::tuple<std::string_view, Toleration, bool>> cases{
      {"everything equal", {key, value, false, kNoSchedule}, true},
      {"any effect", {key, value}, true},
      {"any value", {key, {}, true}, true},
      {"any key", {{}, {}, true}, true},
      {"another key", {other, value}, false},
      {"another value", {key, other}, false},
      {"no value", {key}, false},
      {"another effect", {{}, {}, true, kNoExecute}, false},
  };
  for (const auto& [name, toleration, tolerates] : cases) {
    EXPECT_EQ(toleration.tolerates({key, value, kNoSchedule}), tolerates) << name;
  }
}

}  // namespace
}  // namespace berth::test
