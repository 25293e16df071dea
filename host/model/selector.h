#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/base/symbol_map.h"

namespace berth {

enum class Operator : std::uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };

struct Requirement {
  Symbol key;
  Operator op = Operator::kIn;
  std::vector<Symbol> values;

  /// `value` is null where the label is absent.
  bool accepts(const Symbol* value) const;
  bool matches(const Labels& labels) const { return accepts(labels.find(key)); }

  bool operator==(const Requirement&) const = default;
  auto fields() const { return std::tie(key, op, values); }
};

/// With no requirements it matches everything. The API's null selector is an empty optional.
struct LabelSelector {
  std::vector<Requirement> requirements;

  static LabelSelector of(const Labels& labels);
  bool matches(const Labels& labels) const;
  bool empty() const { return requirements.empty(); }

  /// ANDs `key op [value]` in, for each of the keys that `labels` has.
  void require_own_values(const std::vector<Symbol>& keys, Operator op, const Labels& labels);

  bool operator==(const LabelSelector&) const = default;
  auto fields() const { return std::tie(requirements); }
};

struct NodeSelectorTerm {
  std::vector<Requirement> on_labels;
  std::vector<Requirement> on_name;
  bool malformed = false;  ///< The API server admits it, but the scheduler cannot parse it.

  bool can_match() const { return !malformed && !(on_labels.empty() && on_name.empty()); }
  bool matches(Symbol node_name, const Labels& labels) const;

  bool operator==(const NodeSelectorTerm&) const = default;
  auto fields() const { return std::tie(on_labels, on_name, malformed); }
};

struct PreferredNodeTerm {
  std::int32_t weight = 0;
  NodeSelectorTerm term;

  bool operator==(const PreferredNodeTerm&) const = default;
  auto fields() const { return std::tie(weight, term); }
};

struct NodeAffinity {
  std::optional<std::vector<NodeSelectorTerm>> required;
  std::vector<PreferredNodeTerm> preferred;

  bool admits(Symbol node_name, const Labels& labels) const;

  /// The only nodes that can qualify, if every required term names some.
  std::optional<std::vector<Symbol>> named_nodes() const;

  bool operator==(const NodeAffinity&) const = default;
  auto fields() const { return std::tie(required, preferred); }
};

/// Whether `labels` has every entry of `wanted`.
bool has_all(const Labels& labels, const Labels& wanted);

}  // namespace berth
