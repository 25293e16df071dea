#include <fmt/format.h>

#include "host/cel/functions.h"

namespace berth::cel {
namespace {

/// Remembers the fault to report, of several. Where upstream may report any, errors have to agree.
void keep_fault(Value& kept, const Value& fault, bool first_wins) {
  if (!kept.is_fault() || fault.kind == kUnsure) {
    kept = fault;
  } else if (!first_wins && kept.kind == kFailed && kept.text() != fault.text()) {
    kept = unsure("can fail in more than one way");
  }
}

Value look_up(const std::string& how, const Value& container, const Value& key) {
  static const Value empty_domain = of_items(kMap, {});
  if (container.kind == kOptional) {
    if (container.items().empty()) return how == "has" ? of_bool(false) : container;
    return container.items()[0].kind == kOptional ? wrong_type()
                                                  : look_up(how == "has" ? how : "[?", container.items()[0], key);
  }
  const Value* found = nullptr;
  if (container.kind == kList && key.kind == kInt) {
    if (container.is_unsteady) return unsteady();
    if (key.integer() >= 0 && key.integer() < std::ssize(container.items())) found = &container.items()[key.integer()];
  } else if (container.kind == kMap && key.is_any_of("bius") &&
             key.kind == (container.items().empty() ? kString : container.items()[0].kind)) {
    found = find_key(container, key);
    if (found == nullptr && container.has_every_key) found = &empty_domain;
  } else {
    return wrong_type();
  }
  if (how == "has") return of_bool(found != nullptr);
  if (how.ends_with('?')) return found != nullptr ? of_items(kOptional, {*found}) : of_items(kOptional, {});
  if (found != nullptr) return *found;
  if (key.kind == kString) return failed("no such key: " + key.text());
  if (key.kind == kBool) return failed(fmt::format("no such key: {}", key.truth()));
  return failed(fmt::format("{}: {}", container.kind == kList ? "index out of bounds" : "no such key", key.integer()));
}

class Interpreter {
 public:
  explicit Interpreter(const Value& device) : scope_{{"device", device}} {}

  Value value_of(const Expression& expression) {
    Value value = compute(expression);
    meter_.spend(value.is_any_of("LMO") ? 1 : value.weight());
    if (value.kind == kQuantity && !value.amount().decimals) meter_.met_big_quantity = true;
    if (meter_.met_big_quantity && meter_.read_quantity_form)
      throw Unsure("depends on how Kubernetes stores a big quantity");
    return value;
  }

 private:
  Value compute(const Expression& expression) {
    switch (expression.form) {
      case Expression::kLiteral: return expression.literal;
      case Expression::kVariable:
        return std::find_if(scope_.rbegin(), scope_.rend(),
                            [&](const auto& entry) { return entry.first == expression.name; })
            ->second;
      case Expression::kLogic: return logic(expression);
      case Expression::kChoice: {
        const Value test = condition(expression.operands[0]);
        return test.is_fault() ? test : value_of(expression.operands[test.truth() ? 1 : 2]);
      }
      case Expression::kMacro: return macro(expression);
      default: return strict(expression);
    }
  }

  /// A bool or a fault.
  Value condition(const Expression& expression) {
    const Value value = value_of(expression);
    return value.kind == kBool || value.is_fault() ? value : no_overload();
  }

  Value logic(const Expression& chain) {
    const bool decisive = chain.name == "||";
    Value result = of_bool(!decisive);
    for (const Expression& operand : chain.operands) {
      Value test = condition(operand);
      if (test.kind == kBool && test.truth() == decisive) return test;
      if (test.is_fault()) keep_fault(result, test, true);
    }
    return result;
  }

  /// For the forms that fail if an operand does.
  Value strict(const Expression& expression) {
    const std::string& name = expression.name;
    // Upstream folds this away, along with any error on the left.
    if (name == "in" && expression.operands[1].form == Expression::kListOf && expression.operands[1].operands.empty()) {
      return of_bool(false);
    }
    std::vector<Value> values;
    for (const Expression& operand : expression.operands) {
      const Value& value = values.emplace_back(value_of(operand));
      // Whether upstream looks at the key of an empty optional depends on how it planned the chain.
      if (value.is_fault())
        return expression.form == Expression::kLookUp && values[0].kind == kOptional ? wrong_type() : value;
      if (values.size() == 1 && (name == ".or" || name == ".orValue")) {
        if (value.kind != kOptional) return wrong_type();
        if (!value.items().empty()) return name == ".or" ? value : value.items()[0];
      }
    }
    if (expression.form == Expression::kCall) return apply_function({expression, values, meter_});
    if (expression.form == Expression::kLookUp) {
      if (values[0].kind == kMap) meter_.spend(values[0].items().size() / 8);
      return look_up(name, values[0], values[1]);
    }
    Value built = of_items(expression.form == Expression::kMapOf ? kMap : kList, std::move(values));
    meter_.spend(30 + built.weight());
    for (std::size_t at = 0; built.kind == kMap && at < built.items().size(); at += 2) {
      meter_.spend(at / 8);
      if (!built.items()[at].is_any_of("bius")) return wrong_type();
      if (find_key(built, built.items()[at]) != &built.items()[at + 1]) return unsure("repeats a key in a map");
    }
    return built;
  }

  Value macro(const Expression& macro) {
    Value source = value_of(macro.operands[0]);
    const bool is_bind = macro.name == "cel.bind";
    if (!is_bind && !source.is_any_of("LM")) return source.is_fault() ? source : wrong_type();
    // Upstream takes an empty list for an accumulator, which `+` extends in place.
    if (is_bind && source.kind == kList && source.items().empty()) source.is_unsteady = true;
    // A bound fault is harmless until the body reads it.
    scope_.emplace_back(macro.operands[1].name, source);
    Value result = is_bind ? value_of(macro.operands[2]) : loop(macro, source);
    scope_.pop_back();
    return result;
  }

  Value loop(const Expression& macro, const Value& range) {
    const bool is_map = macro.name == ".map";
    const bool is_search = macro.name == ".all" || macro.name == ".exists";
    const bool decisive = macro.name == ".exists";
    const bool is_shuffled = range.is_unsteady || (range.kind == kMap && range.items().size() > 2);
    Value fault;
    std::vector<Value> kept;
    for (std::size_t at = 0; at < range.items().size(); at += range.kind == kMap ? 2 : 1) {
      const Value& item = range.items()[at];
      meter_.spend(5 + item.weight());
      scope_.back().second = item;
      Value step = is_map && macro.operands.size() == 3 ? of_bool(true) : condition(macro.operands[2]);
      if (step.kind == kBool) {
        if (is_search && step.truth() == decisive) return step;
        if (is_search || !step.truth()) continue;
        step = is_map ? value_of(macro.operands.back()) : item;
      }
      if (step.is_fault()) keep_fault(fault, step, is_search && !is_shuffled);
      meter_.spend(10 + step.weight());
      kept.push_back(std::move(step));
    }
    if (fault.is_fault()) return fault;
    if (is_search) return of_bool(!decisive);
    if (macro.name == ".exists_one") return of_bool(kept.size() == 1);
    Value list = of_items(kList, std::move(kept));
    list.is_unsteady = is_shuffled && list.items().size() > 1;
    return list;
  }

  std::vector<std::pair<std::string_view, Value>> scope_;
  Meter meter_;
};

}  // namespace

Value evaluate_expression(const Expression& root, const Value& device) { return Interpreter(device).value_of(root); }

}  // namespace berth::cel
