#include "host/manifest/parse/field.h"

#include <fmt/format.h>

#include <cmath>

namespace berth {
namespace {

std::string describe_field(const FieldPath& path, std::string_view problem) {
  std::string text;
  for (const auto& step : path) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      text += (text.empty() ? "" : ".") + *key;
    } else {
      text += fmt::format("[{}]", std::get<std::size_t>(step));
    }
  }
  return text.empty() ? std::string(problem) : fmt::format("{}: {}", text, problem);
}

}  // namespace

FieldError::FieldError(FieldPath path, std::string_view problem)
    : std::runtime_error(describe_field(path, problem)), path_(std::move(path)) {}

void Field::list_members() const {
  const simdjson::dom::object members = object();
  int count = 0;
  std::uint64_t bits = 0;
  for (const auto [key, value] : members) {
    bits |= bit_for(key);
    std::construct_at(&members_[std::min(count++, kMostListed)], Member{key, value});
  }
  listed_ = count;
  key_bits_ = bits;
}

Field Field::search(std::string_view key) const {
  std::optional<simdjson::dom::element> last;
  const simdjson::dom::object members = object();
  for (const auto [name, value] : members) {
    if (name == key) last = value;
  }
  return last ? Field(*last, this, key, kNoIndex) : Field(this, key);
}

std::string_view Field::required_text() const {
  const std::string_view value = text();
  if (value.empty()) fail("is required");
  return value;
}

bool Field::flag() const { return present_ && as<bool>("true or false"); }

std::int64_t Field::integer(std::int64_t least, std::int64_t most) const {
  std::int64_t value = 0;
  if (present_ && value_.get(value) != simdjson::SUCCESS) {
    // kubectl sends 3.0 as 3.
    const auto real = as<double>("an integer");
    if (real != std::trunc(real) || std::abs(real) >= 0x1p63) fail_type("an integer");
    value = static_cast<std::int64_t>(real);
  }
  if (value >= least && value <= most) return value;
  if (!present_) fail("is required");
  fail(value < least ? fmt::format("must be at least {}, but is {}", least, value)
                     : fmt::format("must be at most {}, but is {}", most, value));
}

Quantity Field::quantity() const {
  const Quantity amount = signed_quantity();
  if (amount < Quantity{})
    fail(fmt::format("must not be negative, but is {}", is_text() ? std::string(text()) : json()));
  return amount;
}

Quantity Field::signed_quantity() const {
  if (!present_) return {};
  std::string number;
  if (value_.is_int64()) {
    number = fmt::to_string(as<std::int64_t>("a quantity"));
  } else if (value_.is_number()) {
    // kubectl too sends a bare fraction through a double, and its shortest form is what was written.
    number = fmt::to_string(as<double>("a quantity"));
  }
  const std::string_view written = number.empty() ? as<std::string_view>("a quantity") : number;
  const std::optional<Quantity> parsed = Quantity::parse(written);
  if (!parsed) fail(fmt::format("\"{}\" is not a quantity, such as 250m, 2 or 512Mi", written));
  return *parsed;
}

Labels Field::labels() const {
  Labels result;
  if (present_) result.reserve(object().size());
  for_each_member([&](std::string_view key, const Field& value) { result[Symbol(key)] = value.symbol(); });
  return result;
}

ResourceList Field::resources() const {
  ResourceList result;
  if (present_) result.reserve(object().size());
  for_each_member([&](std::string_view key, const Field& value) {
    const Symbol name(key);
    const Quantity amount = value.quantity();
    if (is_extended(name) && !amount.is_whole()) value.fail("must be a whole number");
    result[name] = amount;
  });
  return result;
}

ResourceList Field::stored_resources() const {
  ResourceList result;
  for_each_member([&](std::string_view key, const Field& value) { result[Symbol(key)] = value.signed_quantity(); });
  return result;
}

void Field::allow_only(std::initializer_list<std::string_view> keys) const {
  for_each_member([&](std::string_view key, const Field& value) {
    if (std::ranges::find(keys, key) == keys.end()) {
      value.fail(fmt::format("unknown field; the known ones are {}", fmt::join(keys, ", ")));
    }
  });
}

void Field::fail(std::string_view problem) const { throw error(problem); }

FieldError Field::error(std::string_view problem) const {
  FieldPath path;
  for (const Field* field = this; field->parent_ != nullptr; field = field->parent_) {
    if (field->index_ == kNoIndex) {
      path.emplace_back(std::string(field->key_));
    } else {
      path.emplace_back(field->index_);
    }
  }
  std::ranges::reverse(path);
  return {std::move(path), problem};
}

void Field::fail_type(std::string_view expected) const {
  if (value_.is_object()) fail(fmt::format("expected {}, found an object", expected));
  if (value_.is_array()) fail(fmt::format("expected {}, found a list", expected));
  constexpr std::size_t kShown = 60;
  fail(fmt::format("expected {}, found {:.{}}{}", expected, simdjson::minify(value_), kShown,
                   expected == "a string" ? " (put it in quotes)" : ""));
}

void Field::fail_choice(std::vector<std::string_view> names) const {
  std::erase(names, "");
  if (text().empty()) fail(fmt::format("is required: one of {}", fmt::join(names, ", ")));
  fail(fmt::format("\"{}\" is not one of {}", text(), fmt::join(names, ", ")));
}

}  // namespace berth
