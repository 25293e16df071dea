#pragma once

#include "host/encode/nodes/node_lookup.h"
#include "host/model/pod.h"
#include "kernels/rules/masks.h"

namespace berth {

using Code = AlignedVector<Instruction>;

/// Appends mask expressions (see kernels/rules/masks.h). Each call ANDs whole clauses to the code,
/// or nothing where it would hold for every node.
class ExpressionWriter {
 public:
  ExpressionWriter(NodeLookup& nodes, Code& code) : nodes_(nodes), code_(code) {}

  void in_set(SetId set);
  void has_label(Symbol key) { in_set(nodes_.label(key).with_key); }
  void is_one_of(std::span<const Symbol> node_names);
  void is_not_cordoned();
  void has_no_untolerated_taint(std::span<const Toleration> tolerations);
  /// False, and nothing is written, if no node has such a taint.
  bool has_untolerated_taint(const NodeIndex::TaintLayer& layer, std::span<const Toleration> tolerations);
  void matches_any(std::span<const NodeSelectorTerm> terms);
  /// The node selector and the required node affinity.
  void is_selected_by(const PodSpec& spec);

 private:
  using Sets = absl::InlinedVector<SetId, 4>;

  std::optional<Sets> tolerated_in(const NodeIndex::TaintLayer& layer, std::span<const Toleration> tolerations);
  void add(SetId set);
  void require_any(const Sets& sets, bool negated);
  void add_numbers(const Requirement& requirement);
  void end_requirement(bool negated);
  void end_clause() { code_.back() |= kEndTerm | kEndClause; }
  void add_value(const NodeIndex::LabelSets& label, Symbol value);
  void on_label(const Requirement& requirement);
  void on_name(const Requirement& requirement);

  NodeLookup& nodes_;
  Code& code_;
  bool in_requirement_ = false;
};

/// The only node that can satisfy the expression, if its form shows one.
NodeId only_candidate(std::span<const Instruction> expression, const NodeLookup& nodes);

}  // namespace berth
