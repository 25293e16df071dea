#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include "host/cel/device_selector.h"

namespace berth::test {
namespace {

using cel::DeviceSelector;
using cel::Verdict;

DeviceDescription selected_device() {
  return {.driver = Symbol("g.io"),
          .attributes = {{Symbol("g.io/model"), Symbol("Acme A100")},
                         {Symbol("g.io/index"), std::int64_t{3}},
                         {Symbol("g.io/ecc"), true},
                         {Symbol("g.io/version"), DeviceVersion{Symbol("1.10.2-rc.1+b5")}},
                         {Symbol("o.io/rack"), Symbol("7")}},
          .capacity = {{Symbol("g.io/memory"), *Quantity::parse("80Gi")},
                       {Symbol("g.io/cores"), *Quantity::parse("1.5")},
                       {Symbol("g.io/disk"), *Quantity::parse("100Ti")}}};
}

/// "@" stands for the driver's attributes, and "#" for its capacity.
DeviceSelector short_selector(const std::string& text) {
  return DeviceSelector(
      absl::StrReplaceAll(text, {{"@", "device.attributes['g.io']"}, {"#", "device.capacity['g.io']"}}));
}

std::string repeat_text(std::string_view text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

struct SelectorOutcome {
  std::string expression;
  std::string text;
};

void expect_verdicts(Verdict::Kind kind, const std::vector<SelectorOutcome>& cases) {
  for (const auto& [expression, text] : cases) {
    const Verdict verdict = short_selector(expression).evaluate(selected_device());
    EXPECT_EQ(verdict.kind, kind) << expression;
    EXPECT_EQ(verdict.text, text) << expression;
  }
}

TEST(Cel, HoldsAndItsNegationDoesNot) {
  const std::vector<std::string> truths{
      "device.driver == 'g.io' && @.ecc",
      "1 + 2 * 3 - 4 / 2 == 5 && -7 % 3 == -1 && 0xFFu == 255u && -9223372036854775808 < 0",
      "@.index < 3.5 && @.index == 3u && @.index != '3' && @.index in [3.0]",
      "{'a': 1, 'b': 2,} == {'b': 2, 'a': 1} && ([1] + [2])[1] == 2",
      "has(device.attributes.nobody) && !('nobody' in device.attributes) && size(device.attributes.nobody) == 0",
      "int(device.attributes['o.io'].rack) == 7 && !has(@.rack)",
      "@.gone || true",
      "!(@.gone && false)",
      "#.disk.isInteger() || true",
      "!(@.gone in [])",
      "@.ecc ? true : @.gone",
      "[0, 1].exists(x, 1 / x == 1) && ![0, 1].all(x, 1 / x > 5) && [1, 2].exists_one(x, x > 1)",
      "[1, 2, 3].map(x, x > 1, x * 2) == [4, 6] && @.filter(k, k.startsWith('e')) == ['ecc']",
      "cel.bind(x, @.gone, cel.bind(x, 1, x == 1))",
      "@.?gone.orValue(1) == 1 && @[?'index'].orValue(@.gone) == 3 && !device.attributes[?'x'].gone.hasValue()",
      R"('\x41\101\u0041' == "AAA" && r'\n' == '\\n' && '''a'b''' == "a'b" && size('\U0001F600') == 1)",
      "true // why\n",
      "@.model.lowerAscii().matches('a[0-9]+$') && @.model.split(' ') == ['Acme', 'A100']",
      "#.memory == quantity('81920Mi') && #.memory.sub(1).asInteger() == 85899345919",
      "#.cores.asApproximateFloat() == 1.5 && !quantity('1000m').isInteger() && !isQuantity('1GB')",
      "@.version.isLessThan(semver('1.10.2')) && @.version.isGreaterThan(semver('v1.9', true))",
      "semver('1.0.0-2').compareTo(semver('1.0.0-10')) == -1 && !isSemver('1.0.0-01')",
      repeat_text("false||", 1400) + "true",
  };
  for (const std::string& truth : truths) {
    expect_verdicts(Verdict::kMatches, {{truth}});
    expect_verdicts(Verdict::kDoesNotMatch, {{"!(" + truth + ")"}});
  }
}

TEST(Cel, FailsInUpstreamsWords) {
  const std::vector<SelectorOutcome> cases{
      {"@.gone || @.lost", "no such key: gone"},
      {"@.model > 1", "no such overload"},
      {"@.version == '1.10.2'", "no such overload"},
      {"@.model.major() == 1", "no such overload: major(string)"},
      {"@.index + 9223372036854775807 > 0", "integer overflow"},
      {"1u - uint(@.index) > 0u", "unsigned integer overflow"},
      {"[0, 1].exists_one(x, 1 / x == 1)", "division by zero"},
      {"[1][@.index] == 1", "index out of bounds: 3"},
      {"@.?gone.value()", "optional.none() dereference"},
      {"#.cores.asInteger() == 1", "cannot convert value to integer"},
      {"@.index",
       "CEL result of type int could not be converted to bool: unsupported type conversion from 'int' to bool"},
  };
  expect_verdicts(Verdict::kError, cases);
}

TEST(Cel, SeesProblemsWithoutADevice) {
  const std::vector<SelectorOutcome> cases{
      {"true || isURL('a')", "calls isURL, which berth does not evaluate"},
      {"", "has syntax that berth cannot read"},
      {"'open", "has syntax that berth cannot read"},
      {"9223372036854775808 > 0", "has syntax that berth cannot read"},
      {"gone", "uses the name gone, which berth does not know"},
      {"@.?gone == optional.none()", "may cost more than the API server allows"},
      {"@.model.all(x, true)", "has a type error, or uses types that berth does not evaluate"},
      {"1 + 1", "does not give a bool"},
      {"#.memory < quantity('1')", "has a type error, or uses types that berth does not evaluate"},
      {"1 in [1, 'a']", "mixes types in a list or a map"},
      {"true || 'a'.matches('(')", "has a regular expression that berth cannot compile"},
      {"true" + repeat_text(" ", 10237), "is longer than 10,240 bytes"},
      {repeat_text("(", 10000), "is nested too deeply"},
      {repeat_text("1+", 5000) + "1>0", "is nested too deeply"},
      {"device" + repeat_text(".a", 5000), "is nested too deeply"},
  };
  for (const auto& [expression, text] : cases) EXPECT_EQ(short_selector(expression).problem(), text) << expression;
  expect_verdicts(Verdict::kUnknown, cases);
}

TEST(Cel, DoesNotGuess) {
  const std::vector<SelectorOutcome> cases{
      {"@.gone || #.disk.isInteger()", "depends on how Kubernetes stores a big quantity"},
      {"#.memory.isGreaterThan(quantity('1.5Gi')) && #.memory.isInteger()",
       "depends on how Kubernetes stores a big quantity"},
      {"quantity('100u') == quantity('200u')", "has a quantity that is too fine or too large for berth"},
      {"@.map(k, k)[0] == 'ecc'", "depends on a list whose order or content can vary"},
      {"@.all(k, {'a': true}[k])", "can fail in more than one way"},
      {repeat_text("[1, 2, 3, 4].all(x, ", 20) + "true" + repeat_text(")", 20) + " || true",
       "costs too much to evaluate"},
      {"['ab']" + repeat_text(".map(x, x + x)", 60) + ".size() == 1", "costs too much to evaluate"},
      {"[1]" + repeat_text(".map(x, [x, x])", 60) + ".size() == 1", "costs too much to evaluate"},
  };
  expect_verdicts(Verdict::kUnknown, cases);
}

}  // namespace
}  // namespace berth::test
