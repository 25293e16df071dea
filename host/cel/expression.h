#pragma once

#include <re2/re2.h>

#include "host/cel/value.h"

namespace berth::cel {

struct Expression {
  enum Form : std::uint8_t {
    kLiteral,
    kVariable,
    kListOf,
    kMapOf,   ///< Keys and values alternate.
    kLookUp,  ///< Named ".", ".?", "[", "[?" or "has". The operands are a container and a key.
    kLogic,   ///< Named "&&" or "||". A chain is one expression, so that its length adds no depth.
    kChoice,
    kMacro,  ///< The operands are a range, a variable and one or two bodies. For "cel.bind", a value replaces the
             ///< range.
    kCall,   ///< An operator, a function, or a method, whose name starts with a dot and whose receiver comes first.
  };

  Form form = kLiteral;
  std::string name;
  std::vector<Expression> operands;
  Value literal;
  std::shared_ptr<const RE2> pattern;  ///< For `matches` with a literal pattern.
  int height = 1;
};

// Each of these may throw Unsure.
Expression parse_expression(std::string_view text);
/// Refuses what the API server's type checker would and what berth lacks. Compiles literal patterns.
void check_types(Expression& root);
/// See DeviceSelector::names_read().
std::optional<std::vector<std::string>> find_names_read(const Expression& root);
Value evaluate_expression(const Expression& root, const Value& device);

}  // namespace berth::cel
