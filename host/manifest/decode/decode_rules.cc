#include "host/manifest/decode/decode_rules.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include "host/base/text.h"

namespace berth {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

Requirement decode_requirement(const Field& field, Choices<Operator> operators) {
  const Field values = field["values"];
  Requirement requirement{field["key"].required_symbol(), field["operator"].one_of(operators), values.symbols()};
  const std::size_t count = requirement.values.size();
  switch (requirement.op) {
    case Operator::kIn:
    case Operator::kNotIn:
      if (count == 0) values.fail("must not be empty when the operator is In or NotIn");
      break;
    case Operator::kExists:
    case Operator::kDoesNotExist:
      if (count != 0) values.fail("must be empty when the operator is Exists or DoesNotExist");
      break;
    case Operator::kGt:
    case Operator::kLt:
      if (count != 1) values.fail("must have one value when the operator is Gt or Lt");
      break;
  }
  return requirement;
}

bool is_label_value(Symbol value) {
  constexpr std::size_t kLongest = 63;
  const std::string_view text = value.text();
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; };
  return text.empty() || (text.size() <= kLongest && absl::ascii_isalnum(text.front()) &&
                          absl::ascii_isalnum(text.back()) && std::ranges::all_of(text, allowed));
}

bool is_malformed(const Requirement& requirement) {
  const bool compares = requirement.op == Operator::kGt || requirement.op == Operator::kLt;
  return !std::ranges::all_of(requirement.values, is_label_value) ||
         (compares && !parse_integer(requirement.values[0].text()));
}

NodeSelectorTerm decode_node_term(const Field& field) {
  using enum Operator;
  NodeSelectorTerm term;
  term.on_labels = field["matchExpressions"].list([](const Field& item) {
    return decode_requirement(item, {{"In", kIn},
                                     {"NotIn", kNotIn},
                                     {"Exists", kExists},
                                     {"DoesNotExist", kDoesNotExist},
                                     {"Gt", kGt},
                                     {"Lt", kLt}});
  });
  term.on_name = field["matchFields"].list([](const Field& item) {
    Requirement requirement = decode_requirement(item, {{"In", kIn}, {"NotIn", kNotIn}});
    if (requirement.key.text() != "metadata.name") item["key"].fail("must be metadata.name");
    if (requirement.values.size() != 1) item["values"].fail("must have one value");
    return requirement;
  });
  term.malformed = std::ranges::any_of(term.on_labels, is_malformed);
  return term;
}

AffinityTerm decode_affinity_term(const Field& field, bool repels, std::int32_t weight) {
  return {.topology_key = field["topologyKey"].required_symbol(),
          .selector = decode_label_selector(field["labelSelector"]),
          .namespaces = field["namespaces"].symbols(),
          .namespace_selector = decode_label_selector(field["namespaceSelector"]),
          .match_label_keys = field["matchLabelKeys"].symbols(),
          .mismatch_label_keys = field["mismatchLabelKeys"].symbols(),
          .repels = repels,
          .weight = weight};
}

SpreadConstraint decode_spread_constraint(const Field& field, RulesOf source) {
  SpreadConstraint constraint{
      .topology_key = field["topologyKey"].required_symbol(),
      .selector = decode_label_selector(field["labelSelector"]),
      .match_label_keys = field["matchLabelKeys"].symbols(),
      .max_skew = field["maxSkew"].int32(1),
      .min_domains = field["minDomains"].int32_or(1, source == RulesOf::kPod ? 1 : 0),
      .hard = field["whenUnsatisfiable"].one_of<bool>({{"DoNotSchedule", true}, {"ScheduleAnyway", false}}),
      .honors_affinity = field["nodeAffinityPolicy"].one_of<bool>({{"", true}, {"Honor", true}, {"Ignore", false}}),
      .honors_taints = field["nodeTaintsPolicy"].one_of<bool>({{"", false}, {"Honor", true}, {"Ignore", false}})};
  if (source == RulesOf::kPod && !constraint.hard && field["minDomains"])
    field["minDomains"].fail("needs whenUnsatisfiable: DoNotSchedule");
  return constraint;
}

TaintEffect decode_effect(const Field& field) {
  using enum TaintEffect;
  return field.one_of<TaintEffect>(
      {{"", kAny}, {"NoSchedule", kNoSchedule}, {"PreferNoSchedule", kPreferNoSchedule}, {"NoExecute", kNoExecute}});
}

}  // namespace

std::optional<LabelSelector> decode_label_selector(const Field& field) {
  using enum Operator;
  if (!field) return std::nullopt;
  LabelSelector selector = LabelSelector::of(field["matchLabels"].labels());
  field["matchExpressions"].for_each([&](const Field& item) {
    selector.requirements.push_back(decode_requirement(
        item, {{"In", kIn}, {"NotIn", kNotIn}, {"Exists", kExists}, {"DoesNotExist", kDoesNotExist}}));
  });
  return selector;
}

NodeRule decode_node_terms(const Field& node_selector) {
  const Field terms = node_selector["nodeSelectorTerms"];
  if (terms.size() == 0) terms.fail("must have at least one term");
  return terms.list(decode_node_term);
}

NodeAffinity decode_node_affinity(const Field& field, RulesOf source) {
  NodeAffinity affinity;
  if (const Field required = field[kRequired]) affinity.required = decode_node_terms(required);
  affinity.preferred = field[kPreferred].list([&](const Field& item) {
    const Field weight = item["weight"];
    return PreferredNodeTerm{source == RulesOf::kPod ? weight.int32(1, 100) : weight.int32(0),
                             decode_node_term(item["preference"])};
  });
  return affinity;
}

std::vector<AffinityTerm> decode_pod_affinity(const Field& affinity) {
  std::vector<AffinityTerm> terms;
  for (const bool repels : {false, true}) {
    const Field field = affinity[repels ? "podAntiAffinity" : "podAffinity"];
    field[kRequired].for_each([&](const Field& item) { terms.push_back(decode_affinity_term(item, repels, 0)); });
    field[kPreferred].for_each([&](const Field& item) {
      terms.push_back(decode_affinity_term(item["podAffinityTerm"], repels, item["weight"].int32(1, 100)));
    });
  }
  return terms;
}

std::vector<SpreadConstraint> decode_spread_constraints(const Field& field, RulesOf source) {
  std::vector<SpreadConstraint> constraints;
  field.for_each([&](const Field& item) {
    SpreadConstraint next = decode_spread_constraint(item, source);
    for (const SpreadConstraint& earlier : constraints) {
      if (earlier.topology_key == next.topology_key && earlier.hard == next.hard) {
        item.fail("repeats the topologyKey and whenUnsatisfiable of an earlier constraint");
      }
    }
    constraints.push_back(std::move(next));
  });
  return constraints;
}

std::vector<Taint> decode_taints(const Field& field) {
  std::vector<Taint> taints;
  field.for_each([&](const Field& item) {
    const Taint taint{item["key"].required_symbol(), item["value"].symbol(), decode_effect(item["effect"])};
    if (taint.effect == TaintEffect::kAny) item["effect"].fail("is required");
    for (const Taint& earlier : taints) {
      if (earlier.key == taint.key && earlier.effect == taint.effect) {
        item.fail("repeats the key and effect of an earlier taint");
      }
    }
    taints.push_back(taint);
  });
  return taints;
}

Toleration decode_toleration(const Field& field) {
  const Field op = field["operator"];
  Toleration toleration{.key = field["key"].symbol(),
                        .value = field["value"].symbol(),
                        .any_value = op.one_of<bool>({{"", false}, {"Equal", false}, {"Exists", true}}),
                        .effect = decode_effect(field["effect"])};
  if (toleration.key.empty() && !toleration.any_value) op.fail("must be Exists when there is no key");
  if (toleration.any_value && !toleration.value.empty())
    field["value"].fail("must be empty when the operator is Exists");
  if (const Field seconds = field["tolerationSeconds"]) {
    if (toleration.effect != TaintEffect::kNoExecute) seconds.fail("needs effect: NoExecute");
    toleration.seconds = seconds.integer(INT64_MIN, INT64_MAX);
  }
  return toleration;
}

bool decode_may_preempt(const Field& preemption_policy) {
  return preemption_policy.one_of<bool>({{"", true}, {"PreemptLowerPriority", true}, {"Never", false}});
}

std::int64_t decode_time(const Field& field) {
  if (!field) return kNeverCreated;
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, std::string(field.text()), &time, nullptr)) {
    field.fail(fmt::format("\"{}\" is not a time, such as 2025-01-31T12:00:00Z", field.text()));
  }
  return absl::ToUnixSeconds(time);
}

Symbol decode_namespace(const Field& metadata, Symbol default_namespace) {
  const Symbol stated = metadata["namespace"].symbol();
  return stated.empty() ? default_namespace : stated;
}

std::optional<IntOrPercent> decode_int_or_percent(const Field& field, std::int32_t most_percent) {
  if (!field) return std::nullopt;
  if (!field.is_text()) return {{field.int32(0), false}};
  const std::string_view text = field.text();
  const std::int64_t percent = text.ends_with('%') ? parse_integer(text.substr(0, text.size() - 1)).value_or(-1) : -1;
  if (percent < 0 || percent > most_percent) field.fail("must be a number, or a percentage such as 25%");
  return {{static_cast<std::int32_t>(percent), true}};
}

}  // namespace berth
