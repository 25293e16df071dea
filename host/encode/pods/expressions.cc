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
    case Operator::kLt:
      for (const auto& [value, nodes] : label.with_value) {
        if (requirement.accepts(&value)) add(nodes);
      }
      break;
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

void ExpressionWriter::has_no_untolerated_taint(std::span<const Toleration> tolerations) {
  for (const auto& [taint, nodes] : nodes_.taints()) {
    if (taint.is_hard() && !is_tolerated(taint, tolerations)) add(nodes);
  }
  if (!in_requirement_) return;
  end_requirement(true);
  end_clause();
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
