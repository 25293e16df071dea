#include "host/cel/functions.h"

namespace berth::cel {
namespace {

/// The letters of ValueKind, outermost first: "MsLi" is a map from strings to lists of ints. A key is always one known
/// letter. "?" is known only at run time, and "D" is the device.
using Type = std::string;

Unsure ill_typed() { return Unsure("has a type error, or uses types that berth does not evaluate"); }

/// The more general of two types that must agree.
Type common_type(const Type& left, const Type& right) {
  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  if (in_left == left.end() || *in_left == '?') return left;
  if (*in_right == '?') return right;
  throw ill_typed();
}

/// What a loop or `in` sees of a container.
Type member_type(const Type& container) {
  if (container[0] == kList) return container.substr(1);
  if (container[0] == kMap) return container.substr(1, 1);
  return common_type(container, "L?") == "?" ? "?" : throw ill_typed();
}

class Checker {
 public:
  Type type_of(Expression& expression) {
    if (expression.form == Expression::kMacro) return of_macro(expression);
    std::vector<Type> types;
    for (Expression& operand : expression.operands) types.push_back(type_of(operand));
    switch (expression.form) {
      case Expression::kLiteral: return {expression.literal.kind};
      case Expression::kVariable: return of_variable(expression.name);
      case Expression::kListOf: return "L" + of_elements(types, 0, 1, "?");
      case Expression::kMapOf: {
        const Type key = of_elements(types, 0, 2, "s");
        if (key.find_first_of("bius") != 0) throw ill_typed();
        return "M" + key + of_elements(types, 1, 2, "?");
      }
      case Expression::kLookUp: return of_look_up(expression, types[0], types[1]);
      case Expression::kLogic:
        for (const Type& type : types) common_type(type, "b");
        return "b";
      case Expression::kChoice: common_type(types[0], "b"); return common_type(types[1], types[2]);
      default: return of_call(expression, types);
    }
  }

 private:
  Type of_variable(const std::string& name) const {
    for (auto variable = scope_.rbegin(); variable != scope_.rend(); ++variable) {
      if (variable->first == name) return variable->second;
    }
    throw Unsure("uses the name " + name + ", which berth does not know");
  }

  static Type of_elements(const std::vector<Type>& types, std::size_t first, std::size_t step, const Type& if_none) {
    for (std::size_t at = first; at < types.size(); at += step) {
      if (types[at] != types[first]) throw Unsure("mixes types in a list or a map");
    }
    return types.empty() ? if_none : types[first];
  }

  static Type of_look_up(const Expression& expression, Type container, const Type& key) {
    const bool is_optional = container[0] == kOptional || expression.name.ends_with('?');
    if (container[0] == kOptional) container.erase(0, 1);
    Type found = "?";
    if (container == "D" && expression.name[0] != '[') {
      const std::string& field = expression.operands[1].literal.text();
      if (field != "driver" && field != "attributes" && field != "capacity") throw ill_typed();
      found = field == "driver" ? "s" : (field == "capacity" ? "MsMsq" : "MsMs?");
    } else if (container != "?") {
      common_type(key, container[0] == kList ? "i" : member_type(container));
      found = container.substr(container[0] == kList ? 1 : 2);
    }
    if (expression.name == "has") return "b";
    return is_optional ? "O" + found : found;
  }

  Type of_macro(Expression& macro) {
    const bool is_bind = macro.name == "cel.bind";
    const Type source = type_of(macro.operands[0]);
    if (!is_bind && source == "?") throw ill_typed();
    const Type variable = is_bind ? source : member_type(source);
    scope_.emplace_back(macro.operands[1].name, variable);
    if (macro.operands.size() == 4) common_type(type_of(macro.operands[2]), "b");
    Type body = type_of(macro.operands.back());
    scope_.pop_back();
    if (is_bind) return body;
    if (macro.name == ".map") return "L" + body;
    common_type(body, "b");
    return macro.name == ".filter" ? "L" + variable : "b";
  }

  static Type of_call(Expression& call, const std::vector<Type>& types) {
    const std::string& name = call.name;
    std::string kinds;
    for (const Type& type : types) kinds += type[0];
    Type result;
    for (const Overload& overload : overloads()) {
      if (overload.accepts(name, kinds)) result = result.empty() || result == overload.result ? overload.result : "?";
    }
    if (result.empty()) {
      if (std::ranges::any_of(overloads(),
                              [&](const Overload& known) { return std::ranges::count(known.names, name) > 0; }))
        throw ill_typed();
      throw Unsure("calls " + name.substr(name[0] == '.' ? 1 : 0) + ", which berth does not evaluate");
    }
    if (!types.empty() && call.operands.back().form == Expression::kLiteral) prepare_literal(call);

    for (const Expression& operand : call.operands) {
      // The API server cannot bound the size of these two, and so refuses the cost.
      if (operand.form == Expression::kCall &&
          (name == "+" ? operand.name == "string" : name.ends_with('=') && operand.name == "optional.none")) {
        throw Unsure("may cost more than the API server allows");
      }
    }
    if (name == "==" || name == "!=") common_type(types[0], types[1]);
    if (name == "in") common_type(types[0], member_type(types[1]));
    if (name == ".or" || result == "L?") return common_type(types[0], types[1]);
    if (name == "optional.of") return "O" + types[0];
    if (name != ".value" && name != ".orValue") return result;
    const Type held = types[0] == "?" ? "?" : types[0].substr(1);
    return name == ".value" ? held : common_type(held, types[1]);
  }

  /// The API server compiles literal patterns and converts literals, and refuses the expression if it cannot.
  static void prepare_literal(Expression& call) {
    const Value& literal = call.operands.back().literal;
    if (call.name.ends_with("matches")) call.pattern = compile_pattern(literal.text());
    if (call.name != "int" && call.name != "uint" && call.name != "double") return;
    Meter meter;
    if (apply_function({call, {&literal, 1}, meter}).is_fault())
      throw Unsure("has a literal that berth cannot convert");
  }

  std::vector<std::pair<std::string, Type>> scope_{{"device", "D"}};
};

}  // namespace

void check_types(Expression& root) {
  const Type type = Checker().type_of(root);
  if (type != "b" && type != "?") throw Unsure("does not give a bool");
}

}  // namespace berth::cel
