#include <set>

#include "host/cel/expression.h"

namespace berth::cel {
namespace {

/// Follows the two ways in which selectors reach a value: device.attributes[DOMAIN].NAME, and the same with the domain
/// bound to a variable. Any other use of the device, or of a domain, may read anything.
class NameFinder {
 public:
  std::set<std::string> names;

  bool visit(const Expression& each) {
    if (each.form == Expression::kVariable) return each.name != "device" && !domain_variables_.contains(each.name);
    if (const std::string* key = literal_key(each)) {
      if (is_device(each.operands[0]) && *key == "driver") return true;
      if (is_domain(each.operands[0])) {
        names.insert(*key);
        return true;
      }
    }
    if (each.form == Expression::kMacro && each.name == "cel.bind" && is_domain(each.operands[0])) {
      domain_variables_.insert(each.operands[1].name);
      return each.operands[1].name != "device" && visit(each.operands[2]);
    }
    return std::ranges::all_of(each.operands, [this](const Expression& operand) { return visit(operand); });
  }

 private:
  static bool is_device(const Expression& each) { return each.form == Expression::kVariable && each.name == "device"; }

  /// Null unless it looks up a text that is written out.
  static const std::string* literal_key(const Expression& each) {
    const bool is_literal = each.form == Expression::kLookUp && each.operands[1].form == Expression::kLiteral &&
                            each.operands[1].literal.kind == kString;
    return is_literal ? &each.operands[1].literal.text() : nullptr;
  }

  bool is_domain(const Expression& each) const {
    if (each.form == Expression::kVariable) return domain_variables_.contains(each.name);
    if (literal_key(each) == nullptr || (each.name != "[" && each.name != ".")) return false;
    const Expression& all = each.operands[0];
    return literal_key(all) != nullptr && (all.name == "[" || all.name == ".") && is_device(all.operands[0]);
  }

  std::set<std::string> domain_variables_;
};

}  // namespace

std::optional<std::vector<std::string>> find_names_read(const Expression& root) {
  NameFinder finder;
  if (!finder.visit(root)) return std::nullopt;
  return std::vector(finder.names.begin(), finder.names.end());
}

}  // namespace berth::cel
