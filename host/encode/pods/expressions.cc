#include "host/encode/pods/expressions.h"

namespace berth {

void ExpressionWriter::add(SetId set) {
  code_.push_back(union_with(nodes_.publish(set)));
  in_requirement_ = true;
}

void ExpressionWriter::end_requirement(bool negated) {
  if (!in_requirement_) add(NodeSets::kEmpty);
  code_.back() |= kEndRequirement | (negated ? kNegate : 0);
  in_requirement_ = false;
}

void ExpressionWriter::add_value(const NodeIndex::LabelSets& label, Symbol value) {
  if (const auto found = label.with_value.find(value); found != label.with_value.end()) add(found->second);
}

void ExpressionWriter::require_any(const Sets& sets, bool negated) {
  for (const SetId set : sets) add(set);
  end_requirement(negated);
}

/// A number passes the bound at the first digit in which they differ, so a few sets cover any range.
void ExpressionWriter::add_numbers(const Requirement& requirement) {
  constexpr std::uint64_t kDigit = (1U << NodeIndex::kDigitBits) - 1;
  const auto bound = requirement.values.size() == 1 ? parse_integer(requirement.values[0].text()) : std::nullopt;
  if (!bound) return;
  const NodeIndex::NumberSets& sets = nodes_.numbers(requirement.key);
  const bool is_greater = requirement.op == Operator::kGt;
  for (int shift = 0; shift < 64; shift += NodeIndex::kDigitBits) {
    for (std::uint64_t digits = NodeIndex::ordered_bits(*bound) >> shift;
         (digits & kDigit) != (is_greater ? kDigit : 0);) {
      if (const SetId* set = find_in(sets, {shift, is_greater ? ++digits : --digits})) add(*set);
    }
  }
}

void ExpressionWriter::on_label(const Requirement& requirement) {
  const NodeIndex::LabelSets& label = nodes_.label(requirement.key);
  switch (requirement.op) {
    case Operator::kIn:
    case Operator::kNotIn:
      for (const Symbol value : requirement.values) add_value(label, value);
      break;
    case Operator::kExists:
    case Operator::kDoesNotExist: add(label.with_key); break;
    case Operator::kGt:
    case Operator::kLt: add_numbers(requirement); break;
  }
  end_requirement(requirement.accepts(nullptr));
}

void ExpressionWriter::on_name(const Requirement& requirement) {
  for (const Symbol name : requirement.values) add(nodes_.named(name));
  end_requirement(requirement.op == Operator::kNotIn);
}

void ExpressionWriter::in_set(SetId set) {
  add(set);
  end_requirement(false);
  end_clause();
}

void ExpressionWriter::is_one_of(std::span<const Symbol> node_names) {
  for (const Symbol name : node_names) add(nodes_.named(name));
  end_requirement(false);
  end_clause();
}

void ExpressionWriter::is_not_cordoned() {
  if (nodes_.cordoned() == NodeSets::kEmpty) return;
  add(nodes_.cordoned());
  end_requirement(true);
  end_clause();
}

/// The sets of nodes whose taint in the layer is tolerated. Nothing if all of them are.
std::optional<ExpressionWriter::Sets> ExpressionWriter::tolerated_in(const NodeIndex::TaintLayer& layer,
                                                                     std::span<const Toleration> tolerations) {
  Sets sets;
  for (const Toleration& each : tolerations) {
    if (each.effect != layer.effect && each.effect != TaintEffect::kAny) continue;
    const SetId* set =
        find_in(layer.tolerated_by, {each.key, each.any_value ? std::nullopt : std::optional(each.value)});
    if (set == nullptr) continue;
    if (nodes_.size_of(*set) == nodes_.size_of(layer.nodes)) return std::nullopt;
    sets.push_back(*set);
  }
  return sets;
}

void ExpressionWriter::has_no_untolerated_taint(std::span<const Toleration> tolerations) {
  for (const NodeIndex::TaintLayer* layer : nodes_.taint_layers()) {
    const auto tolerated =
        layer->effect != TaintEffect::kPreferNoSchedule ? tolerated_in(*layer, tolerations) : std::nullopt;
    if (!tolerated) continue;
    require_any({layer->nodes}, true);
    if (!tolerated->empty()) {
      code_.back() |= kEndTerm;
      require_any(*tolerated, false);
    }
    end_clause();
  }
}

bool ExpressionWriter::has_untolerated_taint(const NodeIndex::TaintLayer& layer,
                                             std::span<const Toleration> tolerations) {
  const std::optional<Sets> tolerated = tolerated_in(layer, tolerations);
  if (!tolerated) return false;
  require_any({layer.nodes}, false);
  if (!tolerated->empty()) require_any(*tolerated, true);
  end_clause();
  return true;
}

void ExpressionWriter::matches_any(std::span<const NodeSelectorTerm> terms) {
  const std::size_t start = code_.size();
  for (const NodeSelectorTerm& term : terms) {
    if (!term.can_match()) continue;
    for (const Requirement& requirement : term.on_labels) on_label(requirement);
    for (const Requirement& requirement : term.on_name) on_name(requirement);
    code_.back() |= kEndTerm;
  }
  if (code_.size() == start) end_requirement(false);
  end_clause();
}

void ExpressionWriter::is_selected_by(const PodSpec& spec) {
  for (const auto& [key, value] : spec.node_selector) {
    add_value(nodes_.label(key), value);
    end_requirement(false);
  }
  if (!spec.node_selector.empty()) end_clause();
  if (spec.node_affinity.required) matches_any(*spec.node_affinity.required);
}

NodeId only_candidate(std::span<const Instruction> expression, const NodeLookup& nodes) {
  NodeId candidate = kNoNode;
  bool starts_requirement = true;
  bool has_alternatives = false;
  for (const Instruction instruction : expression) {
    if (starts_requirement && (instruction & (kEndRequirement | kNegate)) == kEndRequirement) {
      const NodeId member = nodes.sole_member(static_cast<SetId>(instruction >> kSetShift));
      if (member != kNoNode) candidate = member;
    }
    starts_requirement = (instruction & kEndRequirement) != 0;
    if ((instruction & kEndClause) == 0) {
      has_alternatives |= (instruction & kEndTerm) != 0;
      continue;
    }
    if (candidate != kNoNode && !has_alternatives) return candidate;
    candidate = kNoNode;
    has_alternatives = false;
  }
  return kNoNode;
}

}  // namespace berth
