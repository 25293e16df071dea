#include "host/model/selector_syntax.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "host/base/input_error.h"

namespace berth {
namespace {

constexpr std::array<std::string_view, 4> kEffectNames{"", "NoSchedule", "PreferNoSchedule", "NoExecute"};

class SyntaxReader {
 public:
  SyntaxReader(std::string_view text, std::string_view what) : whole_(text), rest_(text), what_(what) {}

  bool take(std::string_view token) {
    skip_spaces();
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  /// A key or a value, which may be empty.
  Symbol word() {
    skip_spaces();
    const auto* const end = std::ranges::find_if_not(rest_, [](unsigned char each) {
      return absl::ascii_isalnum(each) || each == '-' || each == '_' || each == '.' || each == '/';
    });
    const Symbol found({rest_.begin(), end});
    rest_.remove_prefix(found.text().size());
    return found;
  }

  void expect(bool holds, std::string_view expected) const {
    if (holds) return;
    throw InputError(fmt::format(R"("{}" is not {}: expected {} at character {})", whole_, what_, expected,
                                 whole_.size() - rest_.size() + 1));
  }

  bool at_end() {
    skip_spaces();
    return rest_.empty();
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view whole_;
  std::string_view rest_;
  std::string_view what_;
};

Requirement read_requirement(SyntaxReader& reader) {
  using enum Operator;
  const bool is_negated = reader.take("!");
  const Symbol key = reader.word();
  reader.expect(!key.empty(), "a label's key");
  if (is_negated) return {key, kDoesNotExist};
  for (const auto& [sign, op] : {std::pair{"!=", kNotIn}, {"==", kIn}, {"=", kIn}, {">", kGt}, {"<", kLt}}) {
    if (reader.take(sign)) return {key, op, {reader.word()}};
  }
  const bool is_in = reader.take("in");
  if (!is_in && !reader.take("notin")) return {key, kExists};
  Requirement requirement{key, is_in ? kIn : kNotIn};
  reader.expect(reader.take("("), "(");
  do {
    requirement.values.push_back(reader.word());
  } while (reader.take(","));
  reader.expect(reader.take(")"), ")");
  return requirement;
}

}  // namespace

LabelSelector parse_selector(std::string_view text) {
  SyntaxReader reader(text, "a label selector");
  LabelSelector selector;
  do {
    selector.requirements.push_back(read_requirement(reader));
  } while (reader.take(","));
  reader.expect(reader.at_end(), "a comma");
  return selector;
}

Taint parse_taint(std::string_view text) {
  SyntaxReader reader(text, "a taint");
  Taint taint{reader.word()};
  reader.expect(!taint.key.empty(), "a key");
  if (reader.take("=")) taint.value = reader.word();
  reader.expect(reader.take(":"), "a colon and an effect");
  const auto* const effect = std::find_if(kEffectNames.begin() + 1, kEffectNames.end(),
                                          [&](std::string_view name) { return reader.take(name); });
  reader.expect(effect != kEffectNames.end() && reader.at_end(), "NoSchedule, PreferNoSchedule or NoExecute");
  taint.effect = static_cast<TaintEffect>(effect - kEffectNames.begin());
  return taint;
}

std::string to_string(const Requirement& requirement) {
  using enum Operator;
  const std::string_view key = requirement.key.text();
  const Operator op = requirement.op;
  if (op == kExists || op == kDoesNotExist) return fmt::format("{}{}", op == kExists ? "" : "!", key);
  std::vector<std::string_view> values(requirement.values.size());
  std::ranges::transform(requirement.values, values.begin(), &Symbol::text);
  if (values.size() != 1) return fmt::format("{} {} ({})", key, op == kIn ? "in" : "notin", fmt::join(values, ","));
  return fmt::format("{}{}{}", key, op == kIn ? "=" : op == kNotIn ? "!=" : op == kGt ? ">" : "<", values.front());
}

std::string to_string(const LabelSelector& selector) {
  std::string text;
  for (const Requirement& each : selector.requirements) text += (text.empty() ? "" : ",") + to_string(each);
  return text.empty() ? "{}" : text;
}

std::string to_string(const Taint& taint) {
  return fmt::format("{}{}{}:{}", taint.key.text(), taint.value.empty() ? "" : "=", taint.value.text(),
                     kEffectNames[static_cast<std::size_t>(taint.effect)]);
}

}  // namespace berth
