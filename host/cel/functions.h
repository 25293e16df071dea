#pragma once

#include <span>

#include "host/cel/expression.h"

namespace berth::cel {

/// What one evaluation has done so far.
struct Meter {
  /// Bounds time and memory. Throws Unsure well before upstream would reach its own limit.
  void spend(std::size_t cost);

  std::size_t spent = 0;
  // Upstream changes the form of a quantity, in place, when it meets a big one. Only both together matter.
  bool met_big_quantity = false;
  bool read_quantity_form = false;
};

struct Call {
  const Value& operator[](std::size_t at) const { return arguments[at]; }

  const Expression& expression;
  std::span<const Value> arguments;
  Meter& meter;
};

struct Overload {
  /// Takes the kind of each argument, with '?' for one that is not known yet.
  bool accepts(std::string_view name, std::string_view kinds) const;

  std::vector<std::string_view> names;
  std::vector<std::string_view> parameters;  ///< The kinds that each may have. Empty for any.
  std::string_view result;                   ///< A type, as the checker spells it.
  Value (*apply)(const Call&);
};

const std::vector<Overload>& overloads();
/// No argument may be a fault.
Value apply_function(const Call& call);
/// Throws Unsure unless RE2 and Go read the pattern alike.
std::shared_ptr<const RE2> compile_pattern(const std::string& pattern);

}  // namespace berth::cel
