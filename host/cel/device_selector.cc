#include "host/cel/device_selector.h"

#include "host/cel/expression.h"
#include "host/cel/semver.h"

namespace berth::cel {
namespace {

constexpr std::size_t kMaxExpressionBytes = 10240;

Value value_of(const Quantity& capacity) { return {kQuantity, Amount::of_capacity(capacity)}; }

Value value_of(const DeviceAttribute& attribute) {
  if (const auto* number = std::get_if<std::int64_t>(&attribute)) return of_int(*number);
  if (const auto* truth = std::get_if<bool>(&attribute)) return of_bool(*truth);
  if (const auto* text = std::get_if<Symbol>(&attribute)) return of_string(text->text());
  const std::string_view version = std::get<DeviceVersion>(attribute).text.text();
  if (!Semver::parse(version)) throw Unsure("is applied to a device with an invalid version");
  return {kVersion, std::string(version)};
}

/// The names of one domain are neighbours, since they are sorted and share a prefix.
template <class T>
Value by_domain(const SymbolMap<T>& entries) {
  std::vector<Value> domains;
  for (auto entry = entries.begin(); entry != entries.end();) {
    const std::string_view first = entry->first.text();
    const std::string_view prefix = first.substr(0, first.find('/') + 1);
    std::vector<Value> names;
    for (; entry != entries.end() && entry->first.text().starts_with(prefix); ++entry) {
      names.push_back(of_string(entry->first.text().substr(prefix.size())));
      names.push_back(value_of(entry->second));
    }
    domains.push_back(of_string(prefix.substr(0, prefix.size() - 1)));
    domains.push_back(of_items(kMap, std::move(names)));
  }
  Value result = of_items(kMap, std::move(domains));
  result.has_every_key = true;
  return result;
}

Verdict verdict_of(const Value& result) {
  const auto not_bool = [&](const std::string& why) {
    return Verdict{Verdict::kError,
                   "CEL result of type " + type_name(result) + " could not be converted to bool: " + why};
  };
  switch (result.kind) {
    case kBool: return {result.truth() ? Verdict::kMatches : Verdict::kDoesNotMatch, ""};
    case kFailed: return {Verdict::kError, result.text()};
    case kUnsure: return {Verdict::kUnknown, result.text()};
    case kString: return not_bool("unsupported native conversion from string to 'bool'");
    case kInt: return not_bool("unsupported type conversion from 'int' to bool");
    case kVersion: return not_bool("type conversion error from 'Semver' to 'bool'");
    default: return {Verdict::kUnknown, "does not give a bool"};
  }
}

}  // namespace

DeviceSelector::DeviceSelector(std::string_view expression) {
  try {
    if (expression.size() > kMaxExpressionBytes) throw Unsure("is longer than 10,240 bytes");
    Expression root = parse_expression(expression);
    check_types(root);
    names_read_ = find_names_read(root);
    root_ = std::make_shared<const Expression>(std::move(root));
  } catch (const Unsure& unsure) {
    problem_ = unsure.what();
  }
}

Verdict DeviceSelector::evaluate(const DeviceDescription& device) const {
  if (!root_) return {Verdict::kUnknown, problem_};
  try {
    const Value fields = of_items(kMap, {of_string("driver"), of_string(device.driver.text()),   //
                                         of_string("attributes"), by_domain(device.attributes),  //
                                         of_string("capacity"), by_domain(device.capacity)});
    return verdict_of(evaluate_expression(*root_, fields));
  } catch (const Unsure& unsure) {
    return {Verdict::kUnknown, unsure.what()};
  }
}

}  // namespace berth::cel
