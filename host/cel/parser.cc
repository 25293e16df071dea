#include <array>

#include "host/cel/expression.h"
#include "host/cel/lexer.h"

namespace berth::cel {
namespace {

/// Bounds the recursion of the parser and of all that walks its result.
constexpr int kMaxNesting = 100;
/// From the loosest to the tightest.
constexpr std::array kBinaryOperators{" || ", " && ", " < <= > >= == != in ", " + - ", " * / % "};

bool is_listed(const std::string& word, std::string_view words) {
  return words.find(" " + word + " ") != std::string_view::npos;
}

void add_operand(Expression& parent, Expression operand) {
  parent.height = std::max(parent.height, operand.height + 1);
  if (parent.height > kMaxNesting) throw Unsure("is nested too deeply");
  parent.operands.push_back(std::move(operand));
}

template <class... Operands>
Expression expression_of(Expression::Form form, std::string name, Operands... operands) {
  Expression result{form, std::move(name)};
  (add_operand(result, std::move(operands)), ...);
  return result;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokens_of(text)) {}

  Expression whole() {
    Expression result = choice();
    if (next().kind != Token::kEnd) throw bad_syntax();
    return result;
  }

 private:
  const Token& next() const { return tokens_[at_]; }

  bool take(std::string_view mark) {
    const bool found = next().kind == Token::kMark && next().text == mark;
    if (found) ++at_;
    return found;
  }

  void expect(std::string_view mark) {
    if (!take(mark)) throw bad_syntax();
  }

  std::string word() {
    if (next().kind != Token::kWord) throw bad_syntax();
    return tokens_[at_++].text;
  }

  Expression choice() {
    if (++depth_ > kMaxNesting) throw Unsure("is nested too deeply");
    Expression result = binary(0);
    if (take("?")) {
      result = expression_of(Expression::kChoice, "", std::move(result), binary(0));
      expect(":");
      add_operand(result, choice());
    }
    --depth_;
    return result;
  }

  Expression binary(std::size_t level) {
    if (level == kBinaryOperators.size()) return unary();
    Expression left = binary(level + 1);
    const bool is_logic = level < 2;
    for (bool is_first = true; is_listed(next().text, kBinaryOperators[level]); is_first = false) {
      const std::string& mark = tokens_[at_++].text;
      if (is_first || !is_logic)
        left = expression_of(is_logic ? Expression::kLogic : Expression::kCall, mark, std::move(left));
      add_operand(left, binary(level + 1));
    }
    return left;
  }

  /// Upstream drops pairs of signs without looking at the operand.
  Expression unary() {
    const std::string mark = next().text == "!" ? "!" : "-";
    int count = 0;
    while (take(mark)) ++count;
    if (mark == "-" && count == 1 && next().literal.is_any_of("id")) return suffixes(literal(-1));
    Expression operand = suffixes(primary());
    if (count % 2 == 0) return operand;
    return expression_of(Expression::kCall, mark, std::move(operand));
  }

  Expression literal(int sign) {
    Value value = tokens_[at_++].literal;
    if (value.kind == kInt) value = in_range(kInt, sign * value.integer());
    if (value.kind == kDouble) value.data = sign * value.real();
    if (value.is_fault()) throw bad_syntax();
    return {.literal = std::move(value)};
  }

  Expression primary() {
    if (next().kind == Token::kLiteral) return literal(1);
    if (take("[")) return sequence({Expression::kListOf}, "]");
    if (take("{")) return sequence({Expression::kMapOf}, "}");
    if (take("(")) {
      Expression inner = choice();
      expect(")");
      return inner;
    }
    std::string name = word();
    if (is_listed(name,
                  " as break const continue else for function if import let loop namespace package return var void "
                  "while __result__ ")) {
      throw bad_syntax();
    }
    if (is_listed(name, " cel optional ") && take(".")) name += "." + word();
    return take("(") ? call({Expression::kCall, name}) : Expression{Expression::kVariable, name};
  }

  Expression sequence(Expression parent, std::string_view close) {
    for (bool is_first = true; !take(close); is_first = false) {
      if (!is_first) {
        expect(",");
        if (parent.form != Expression::kCall && take(close)) break;
      }
      add_operand(parent, choice());
      if (parent.form == Expression::kMapOf) {
        expect(":");
        add_operand(parent, choice());
      }
    }
    return parent;
  }

  Expression call(Expression start) {
    Expression result = sequence(std::move(start), ")");
    std::vector<Expression>& operands = result.operands;
    if (result.name == "has" && operands.size() == 1 && operands[0].name == ".") {
      operands[0].name = "has";
      return std::move(operands[0]);
    }
    if (operands.size() == 3 ? is_listed(result.name, " cel.bind .all .exists .exists_one .filter .map ")
                             : operands.size() == 4 && result.name == ".map") {
      if (result.name == "cel.bind") std::swap(operands[0], operands[1]);
      if (operands[1].form != Expression::kVariable || operands[1].name.find('.') != std::string::npos)
        throw bad_syntax();
      result.form = Expression::kMacro;
    }
    return result;
  }

  Expression suffixes(Expression left) {
    while (true) {
      if (take("[")) {
        const bool is_optional = take("?");
        left = expression_of(Expression::kLookUp, is_optional ? "[?" : "[", std::move(left), choice());
        expect("]");
      } else if (take(".")) {
        const bool is_optional = take("?");
        const std::string name = word();
        if (!is_optional && take("(")) {
          left = call(expression_of(Expression::kCall, "." + name, std::move(left)));
        } else {
          left = expression_of(Expression::kLookUp, is_optional ? ".?" : ".", std::move(left),
                               Expression{.literal = of_string(name)});
        }
      } else {
        return left;
      }
    }
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text) { return Parser(text).whole(); }

}  // namespace berth::cel
