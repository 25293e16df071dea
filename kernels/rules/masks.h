// NodeUnschedulable, TaintToleration and NodeAffinity as algebra on sets of nodes.
//
// An expression is an AND of clauses, a clause an OR of terms, a term an AND of requirements, and
// a requirement a union of sets, perhaps negated. Each instruction names a set, and says which of
// these end with it. Two expressions side by side are their AND; an empty one holds everywhere.
#pragma once

#include "kernels/rules/tables.h"

namespace berth {

inline constexpr Instruction kEndRequirement = 1U << 0;
inline constexpr Instruction kNegate = 1U << 1;
inline constexpr Instruction kEndTerm = 1U << 2;
inline constexpr Instruction kEndClause = 1U << 3;
inline constexpr int kSetShift = 4;

BERTH_RULE Instruction union_with(SetId set) { return static_cast<Instruction>(set) << kSetShift; }

/// The expression's value in the words from `word` on, which must lie within one tile.
template <class Words>
BERTH_RULE Words evaluate(const Tables& tables, Range expression, std::int32_t word) {
  const Words none = Words::filled(0);
  const Words every = Words::filled(~Word{0});
  Words requirement = none;
  Words term = every;
  Words clause = none;
  Words result = every;
  for (const Instruction instruction : slice(tables.code, expression)) {
    const SetSpan& set = tables.sets[instruction >> kSetShift];
    const auto within = static_cast<std::uint32_t>(word - set.first_word);
    const bool is_stored = within < static_cast<std::uint32_t>(set.word_count);
    requirement |= Words::load(&tables.set_words[(set.offset + within) & -std::int64_t{is_stored}]);
    if (!(instruction & kEndRequirement)) continue;
    if (instruction & kNegate) requirement.invert();
    term &= requirement;
    requirement = none;
    if (!(instruction & kEndTerm)) continue;
    clause |= term;
    term = every;
    if (!(instruction & kEndClause)) continue;
    result &= clause;
    clause = none;
  }
  return result;
}

/// The expression behind a shape's mask `index`.
BERTH_RULE Range mask_expression(const Tables& tables, const Shape& shape, std::int32_t index) {
  return index == 0 ? shape.eligible : tables.preferences[shape.taints.begin + index - 1].expression;
}

}  // namespace berth
