#include "host/cel/functions.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "host/cel/semver.h"

namespace berth::cel {
namespace {

constexpr std::size_t kMaxCost = 200'000;

Value compare(const Call& call) {
  const std::string& name = call.expression.name;
  const std::partial_ordering order = order_of(call[0], call[1]);
  if (order == std::partial_ordering::unordered) return failed("NaN values cannot be ordered");
  if (name == ".compareTo") return of_int(std::is_lt(order) ? -1 : static_cast<int>(std::is_gt(order)));
  if (std::is_eq(order)) return of_bool(name.ends_with('='));
  return of_bool(std::is_lt(order) == (name[0] == '<' || name == ".isLessThan"));
}

Value differ(const Call& call) {
  const Value same = equal(call[0], call[1]);
  return same.kind == kUnsure ? same : of_bool(same.kind == kFailed || !same.truth());
}

Value is_member(const Call& call) {
  const bool is_map = call[1].kind == kMap;
  for (std::size_t at = 0; at < call[1].items().size(); at += is_map ? 2 : 1) {
    Value same = equal(call[0], call[1].items()[at]);
    // Upstream may panic as it hashes a version, and nothing absorbs that.
    if (same.kind == kFailed) throw Unsure("looks for a version or a quantity among values of another type");
    if (same.kind == kUnsure || same.truth()) return same;
  }
  return of_bool(false);
}

template <class Number>
Number calculate(char sign, Number left, Number right) {
  if (sign == '+' || sign == '-') return sign == '+' ? left + right : left - right;
  return sign == '*' ? left * right : left / right;
}

Value arithmetic(const Call& call) {
  const char sign = call.expression.name[0];
  if (call[0].kind == kDouble) return {kDouble, calculate(sign, call[0].real(), call[1].real())};
  const Integer left = call[0].integer();
  const Integer right = call[1].integer();
  if (right == 0 && (sign == '/' || sign == '%')) return failed(sign == '/' ? "division by zero" : "modulus by zero");
  if (Integer product = 0; sign == '*' && __builtin_mul_overflow(left, right, &product)) return in_range(kUint, -1);
  const Value result = in_range(call[0].kind, calculate(sign, left, right));
  // A remainder overflows when its quotient does.
  return sign == '%' && !result.is_fault() ? in_range(call[0].kind, left % right) : result;
}

Value concatenate(const Call& call) {
  if (call[0].is_unsteady || call[1].is_unsteady) throw Unsure(unsteady().text());
  std::vector<Value> items = call[0].items();
  items.insert(items.end(), call[1].items().begin(), call[1].items().end());
  return of_items(kList, std::move(items));
}

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

Value size_of(const Call& call) {
  if (call[0].kind == kString) return of_int(std::ranges::count_if(call[0].text(), starts_character));
  return of_int(call[0].items().size() / (call[0].kind == kMap ? 2 : 1));
}

Value has_substring(const Call& call) {
  call.meter.spend(call[0].weight() * call[1].weight());
  return of_bool(call[0].text().find(call[1].text()) != std::string::npos);
}

Value split_string(const Call& call) {
  const std::string& text = call[0].text();
  call.meter.spend(call[0].weight() * call[1].weight() + text.size());
  std::vector<std::string> parts;
  if (call[1].text().empty()) {
    for (const char byte : text)
      (parts.empty() || starts_character(byte) ? parts.emplace_back() : parts.back()) += byte;
  } else {
    parts = absl::StrSplit(text, call[1].text());
  }
  std::vector<Value> items(parts.size());
  std::ranges::transform(parts, items.begin(), of_string);
  return of_items(kList, std::move(items));
}

Value matches_pattern(const Call& call) {
  if (!call.expression.pattern) call.meter.spend(kMaxCost / 100);
  const auto pattern = call.expression.pattern ? call.expression.pattern : compile_pattern(call[1].text());
  call.meter.spend(call[0].weight() * (call[1].weight() + pattern->ProgramSize() / 8));
  return of_bool(RE2::PartialMatch(call[0].text(), *pattern));
}

Value to_integer(const Call& call) {
  static const RE2 digits(R"([+-]?\d+)");
  const std::string& name = call.expression.name;
  const ValueKind kind = name == "int" ? kInt : kUint;
  if (call[0].kind == kString) {
    std::int64_t number = 0;
    if (RE2::FullMatch(call[0].text(), digits) && absl::SimpleAtoi(call[0].text(), &number)) return of_int(number);
    return failed("type conversion error from 'string' to 'int'");
  }
  if (call[0].kind != kDouble) return in_range(kind, call[0].integer());
  const double real = call[0].real();
  const bool fits = kind == kInt ? std::abs(real) < 0x1p63 : real >= 0 && real < 0x1p64;
  return in_range(kind, fits ? static_cast<Integer>(real) : Integer{1} << 64);
}

Value to_real(const Call& call) {
  static const RE2 decimal(R"(-?\d{1,30}(\.\d{1,30})?)");
  if (call[0].kind != kString) return {kDouble, call[0].real()};
  double real = 0;
  if (RE2::FullMatch(call[0].text(), decimal) && absl::SimpleAtod(call[0].text(), &real)) return {kDouble, real};
  return unsure("converts a string that is not a plain number to a double");
}

Value to_text(const Call& call) {
  if (call[0].kind == kString) return call[0];
  return of_string(call[0].kind == kBool ? fmt::format("{}", call[0].truth()) : fmt::format("{}", call[0].integer()));
}

Value is_quantity(const Call& call) {
  const Value parsed = quantity_from(call[0].text());
  return parsed.kind == kUnsure ? parsed : of_bool(parsed.kind == kQuantity);
}

Value add_quantities(const Call& call) {
  Value other = call[1].kind == kInt ? quantity_from(fmt::format("{}", call[1].integer())) : call[1];
  if (other.is_fault()) return other;
  const Amount& left = call[0].amount();
  const Amount& right = other.amount();
  // Upstream's sum may share its digits with a big receiver, which is harmless only if nothing else sees that.
  if (!left.decimals && call.expression.operands[0].name != "quantity")
    throw Unsure("does arithmetic on a big quantity");
  const Integer term = right.quantity.thousandths();
  const Integer sum = left.quantity.thousandths() + (call.expression.name == ".add" ? term : -term);
  Amount result{Quantity::from_thousandths(sum)};
  if (left.decimals && right.decimals && std::max(sum, -sum) / 1000 < Integer{1} << 53) {
    // A zero has no say in the form of a sum.
    result.decimals =
        term == 0 ? *left.decimals : std::max(left.quantity == Quantity() ? 0 : *left.decimals, *right.decimals);
  }
  return {kQuantity, result};
}

Value read_quantity(const Call& call) {
  const std::string& name = call.expression.name;
  const auto& [quantity, decimals] = call[0].amount();
  if (name == ".asApproximateFloat" || quantity.is_whole()) {
    if (!decimals) return unsure("depends on how Kubernetes stores a big quantity");
    call.meter.read_quantity_form = true;
  }
  if (name == ".asApproximateFloat") {
    const Integer digits = quantity.thousandths() / std::array{1000, 100, 10, 1}[*decimals];
    return {kDouble, static_cast<double>(digits) * std::array{1.0, 0.1, 0.01, 0.001}[*decimals]};
  }
  if (name == ".isInteger") return of_bool(decimals == 0);
  return decimals == 0 ? of_int(quantity.thousandths() / 1000) : failed("cannot convert value to integer");
}

Value read_version(const Call& call) {
  const bool normalizes = call.arguments.size() == 2 && call[1].truth();
  const std::string text = normalizes ? Semver::normalize(call[0].text()) : call[0].text();
  const bool is_valid = Semver::parse(text).has_value();
  if (call.expression.name == "isSemver") return of_bool(is_valid);
  if (is_valid) return {kVersion, text};
  if (!text.empty() && std::ranges::count(text, '.') < 2) return failed("No Major.Minor.Patch elements found");
  return unsure("reads an invalid version");
}

template <int Index>
Value version_number(const Call& call) {
  return of_int(static_cast<std::int64_t>(Semver::parse(call[0].text())->numbers[Index]));
}

/// Upstream's text depends on how a function was declared, so only the usual mistakes have one here.
Value mismatch(const Call& call) {
  const std::string& name = call.expression.name;
  std::vector<std::string> types(call.arguments.size());
  std::ranges::transform(call.arguments, types.begin(), type_name);
  const auto is_named = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (is_named({"<", "<=", ">", ">=", "!"}) && call[0].is_any_of("biuds")) return no_overload();
  if (is_named({"<", "<=", ">", ">="}) && call[0].kind == kVersion) return failed("no such overload: _" + name + "_");
  if (is_named({".contains", ".startsWith", ".endsWith"}) && call[0].is_any_of("is")) return no_overload();
  if (is_named({"+", "-", "*", "/", "%"}) && call[0].is_any_of("is")) return no_overload();
  if (is_named({".compareTo", ".isLessThan", ".isGreaterThan", ".major", ".minor", ".patch", ".lowerAscii",
                ".upperAscii", ".split", "semver", "quantity"}) &&
      std::ranges::count(types, "") == 0) {
    return failed(fmt::format("no such overload: {}({})", name.substr(name[0] == '.' ? 1 : 0), fmt::join(types, ", ")));
  }
  return wrong_type();
}

}  // namespace

void Meter::spend(std::size_t cost) {
  spent += cost;
  if (spent > kMaxCost) throw Unsure("costs too much to evaluate");
}

bool Overload::accepts(std::string_view name, std::string_view kinds) const {
  return std::ranges::count(names, name) > 0 &&
         std::ranges::equal(parameters, kinds, [](std::string_view allowed, char kind) {
           return allowed.empty() || kind == '?' || allowed.find(kind) != std::string_view::npos;
         });
}

const std::vector<Overload>& overloads() {
  static const std::vector<Overload> table{
      {{"=="}, {"", ""}, "b", [](const Call& call) { return equal(call[0], call[1]); }},
      {{"!="}, {"", ""}, "b", differ},
      {{"in"}, {"", "LM"}, "b", is_member},
      {{"<", "<=", ">", ">="}, {"iud", "iud"}, "b", compare},
      {{"<", "<=", ">", ">="}, {"s", "s"}, "b", compare},
      {{"<", "<=", ">", ">="}, {"b", "b"}, "b", compare},
      {{"!"}, {"b"}, "b", [](const Call& call) { return of_bool(!call[0].truth()); }},
      {{"-"}, {"i"}, "i", [](const Call& call) { return in_range(kInt, -call[0].integer()); }},
      {{"-"},
       {"d"},
       "d",
       [](const Call& call) {
         return Value{kDouble, -call[0].real()};
       }},
      {{"+", "-", "*", "/", "%"}, {"i", "i"}, "i", arithmetic},
      {{"+", "-", "*", "/", "%"}, {"u", "u"}, "u", arithmetic},
      {{"+", "-", "*", "/"}, {"d", "d"}, "d", arithmetic},
      {{"+"}, {"s", "s"}, "s", [](const Call& call) { return of_string(call[0].text() + call[1].text()); }},
      {{"+"}, {"L", "L"}, "L?", concatenate},
      {{"size", ".size"}, {"sLM"}, "i", size_of},
      {{"int"}, {"iuds"}, "i", to_integer},
      {{"uint"}, {"iud"}, "u", to_integer},
      {{"double"}, {"iuds"}, "d", to_real},
      {{"string"}, {"bius"}, "s", to_text},
      {{".contains"}, {"s", "s"}, "b", has_substring},
      {{".startsWith"},
       {"s", "s"},
       "b",
       [](const Call& call) { return of_bool(call[0].text().starts_with(call[1].text())); }},
      {{".endsWith"},
       {"s", "s"},
       "b",
       [](const Call& call) { return of_bool(call[0].text().ends_with(call[1].text())); }},
      {{"matches", ".matches"}, {"s", "s"}, "b", matches_pattern},
      {{".lowerAscii"}, {"s"}, "s", [](const Call& call) { return of_string(absl::AsciiStrToLower(call[0].text())); }},
      {{".upperAscii"}, {"s"}, "s", [](const Call& call) { return of_string(absl::AsciiStrToUpper(call[0].text())); }},
      {{".split"}, {"s", "s"}, "Ls", split_string},
      {{"optional.none"}, {}, "O?", [](const Call&) { return of_items(kOptional, {}); }},
      {{"optional.of"}, {""}, "O?", [](const Call& call) { return of_items(kOptional, {call[0]}); }},
      {{".hasValue"}, {"O"}, "b", [](const Call& call) { return of_bool(!call[0].items().empty()); }},
      {{".value"},
       {"O"},
       "?",
       [](const Call& call) {
         return call[0].items().empty() ? failed("optional.none() dereference") : call[0].items()[0];
       }},
      // The evaluator comes here only if the receiver is empty.
      {{".orValue"}, {"O", ""}, "?", [](const Call& call) { return call[1]; }},
      {{".or"}, {"O", "O"}, "O?", [](const Call& call) { return call[1]; }},
      {{"quantity"}, {"s"}, "q", [](const Call& call) { return quantity_from(call[0].text()); }},
      {{"isQuantity"}, {"s"}, "b", is_quantity},
      {{".isLessThan", ".isGreaterThan"}, {"q", "q"}, "b", compare},
      {{".compareTo"}, {"q", "q"}, "i", compare},
      {{".add", ".sub"}, {"q", "qi"}, "q", add_quantities},
      {{".isInteger"}, {"q"}, "b", read_quantity},
      {{".asInteger"}, {"q"}, "i", read_quantity},
      {{".asApproximateFloat"}, {"q"}, "d", read_quantity},
      {{"semver"}, {"s"}, "v", read_version},
      {{"semver"}, {"s", "b"}, "v", read_version},
      {{"isSemver"}, {"s"}, "b", read_version},
      {{"isSemver"}, {"s", "b"}, "b", read_version},
      {{".isLessThan", ".isGreaterThan"}, {"v", "v"}, "b", compare},
      {{".compareTo"}, {"v", "v"}, "i", compare},
      {{".major"}, {"v"}, "i", version_number<0>},
      {{".minor"}, {"v"}, "i", version_number<1>},
      {{".patch"}, {"v"}, "i", version_number<2>},
  };
  return table;
}

Value apply_function(const Call& call) {
  std::string kinds;
  for (const Value& argument : call.arguments) {
    call.meter.spend(argument.weight());
    kinds += static_cast<char>(argument.kind);
  }
  for (const Overload& overload : overloads()) {
    if (overload.accepts(call.expression.name, kinds)) return overload.apply(call);
  }
  return mismatch(call);
}

std::shared_ptr<const RE2> compile_pattern(const std::string& pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(256 << 10);
  auto compiled = std::make_shared<const RE2>(pattern, options);
  // In RE2 these two can match inside a character.
  if (!compiled->ok() || pattern.find("\\C") != std::string::npos || pattern.find("\\B") != std::string::npos) {
    throw Unsure("has a regular expression that berth cannot compile");
  }
  return compiled;
}

}  // namespace berth::cel
