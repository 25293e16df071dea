#include "host/model/selector.h"

#include "host/base/text.h"

namespace berth {

bool Requirement::accepts(const Symbol* value) const {
  switch (op) {
    case Operator::kIn:
    case Operator::kNotIn:
      return (value != nullptr && std::ranges::find(values, *value) != values.end()) == (op == Operator::kIn);
    case Operator::kExists: return value != nullptr;
    case Operator::kDoesNotExist: return value == nullptr;
    case Operator::kGt:
    case Operator::kLt: break;
  }
  if (value == nullptr || values.size() != 1) return false;
  const auto number = parse_integer(value->text());
  const auto bound = parse_integer(values[0].text());
  return number && bound && (op == Operator::kGt ? *number > *bound : *number < *bound);
}

LabelSelector LabelSelector::of(const Labels& labels) {
  LabelSelector selector;
  for (const auto& [key, value] : labels) selector.requirements.push_back({key, Operator::kIn, {value}});
  return selector;
}

bool LabelSelector::matches(const Labels& labels) const {
  return std::ranges::all_of(requirements, [&](const Requirement& each) { return each.matches(labels); });
}

void LabelSelector::require_own_values(const std::vector<Symbol>& keys, Operator op, const Labels& labels) {
  for (const Symbol key : keys) {
    const Symbol* value = labels.find(key);
    if (value == nullptr) continue;
    Requirement own{key, op, {*value}};
    if (std::ranges::find(requirements, own) == requirements.end()) requirements.push_back(std::move(own));
  }
}

bool NodeSelectorTerm::matches(Symbol node_name, const Labels& labels) const {
  return can_match() && std::ranges::all_of(on_labels, [&](const Requirement& each) { return each.matches(labels); }) &&
         std::ranges::all_of(on_name, [&](const Requirement& each) { return each.accepts(&node_name); });
}

bool NodeAffinity::admits(Symbol node_name, const Labels& labels) const {
  return !required ||
         std::ranges::any_of(*required, [&](const NodeSelectorTerm& term) { return term.matches(node_name, labels); });
}

std::optional<std::vector<Symbol>> NodeAffinity::named_nodes() const {
  if (!required || required->empty()) return std::nullopt;
  std::vector<Symbol> nodes;
  for (const NodeSelectorTerm& term : *required) {
    const auto first = std::ranges::find(term.on_name, Operator::kIn, &Requirement::op);
    if (first == term.on_name.end()) return std::nullopt;
    for (const Symbol name : first->values) {
      const auto allows = [&](const Requirement& each) { return each.op != Operator::kIn || each.accepts(&name); };
      if (std::ranges::all_of(term.on_name, allows)) nodes.push_back(name);
    }
  }
  return nodes;
}

bool has_all(const Labels& labels, const Labels& wanted) {
  return std::ranges::all_of(wanted, [&](const Labels::Entry& entry) {
    const Symbol* value = labels.find(entry.first);
    return value != nullptr && *value == entry.second;
  });
}

}  // namespace berth
