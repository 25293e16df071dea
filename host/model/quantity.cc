#include "host/model/quantity.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <limits>

#include "host/model/names.h"

namespace berth {
namespace {

using Thousandths = Quantity::Thousandths;
constexpr Thousandths kSaturated = Thousandths{std::numeric_limits<std::int64_t>::max()} * 1000;

struct Multiplier {
  std::int64_t power_of_ten = 0;
  int power_of_two = 0;
};

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Multiplier> parse_suffix(std::string_view suffix) {
  constexpr std::string_view kDecimal = "num kMGTPE";
  constexpr std::string_view kBinary = "KMGTPE";
  if (suffix.empty()) return Multiplier{};
  if (const auto at = kDecimal.find(suffix[0]); suffix.size() == 1 && at != std::string_view::npos) {
    return Multiplier{.power_of_ten = 3 * static_cast<std::int64_t>(at) - 9};
  }
  if (const auto at = kBinary.find(suffix[0]); suffix.substr(1) == "i" && at != std::string_view::npos) {
    return Multiplier{.power_of_two = 10 * static_cast<int>(at + 1)};
  }
  if (suffix[0] != 'e' && suffix[0] != 'E') return std::nullopt;
  suffix.remove_prefix(1);
  const bool negative = take_sign(suffix);
  const std::string_view digits = take_digits(suffix);
  std::int32_t exponent = 0;
  if (!suffix.empty() || std::from_chars(digits.begin(), digits.end(), exponent).ec != std::errc{}) return std::nullopt;
  return Multiplier{.power_of_ten = negative ? -exponent : exponent};
}

/// The digits times the multiplier, in thousandths, rounded up. Exact for any number of digits.
Thousandths scale(std::string_view whole, std::string_view fraction, Multiplier multiplier) {
  // Nearly all quantities are short whole numbers, which cannot overflow.
  if (fraction.empty() && whole.size() <= 9 && multiplier.power_of_two <= 40 && multiplier.power_of_ten >= -3 &&
      multiplier.power_of_ten <= 9) {
    std::int64_t digits = 0;
    for (const char digit : whole) digits = digits * 10 + (digit - '0');
    std::int64_t factor = std::int64_t{1} << multiplier.power_of_two;
    for (std::int64_t power = -3; power < multiplier.power_of_ten; ++power) factor *= 10;
    return std::min(Thousandths{digits} * factor, kSaturated);
  }
  const std::int64_t length = std::ssize(whole) + std::ssize(fraction);
  const auto digit = [&](std::int64_t at) {
    if (at < 0 || at >= length) return 0;
    return (at < std::ssize(whole) ? whole[at] : fraction[at - whole.size()]) - '0';
  };
  // A point far outside the digits gives what one 30 places outside gives.
  const std::int64_t point =
      std::clamp<std::int64_t>(std::ssize(whole) + multiplier.power_of_ten + 3, -30, length + 30);

  Thousandths above = 0;
  for (std::int64_t at = 0; at < point; ++at) {
    above = above * 10 + digit(at);
    if (above > kSaturated >> multiplier.power_of_two) return kSaturated;
  }
  // Long multiplication of the digits below the point, of which only the carry is kept.
  std::uint64_t carry = 0;
  bool inexact = false;
  for (std::int64_t at = length - 1; at >= point; --at) {
    carry += static_cast<std::uint64_t>(digit(at)) << multiplier.power_of_two;
    inexact |= carry % 10 != 0;
    carry /= 10;
  }
  return std::min((above << multiplier.power_of_two) + carry + (inexact ? 1 : 0), kSaturated);
}

}  // namespace

std::optional<Quantity> Quantity::parse(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  if (text.empty()) return std::nullopt;

  const bool negative = take_sign(text);
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  const std::optional<Multiplier> multiplier = parse_suffix(text);
  if (!multiplier) return std::nullopt;
  const Thousandths magnitude = scale(whole, fraction, *multiplier);
  return Quantity(negative ? -magnitude : magnitude);
}

std::int64_t Quantity::amount(Symbol resource) const {
  if (-kMaxAmount <= thousandths_ && thousandths_ <= kMaxAmount) {  // Nearly always, and spares a 128-bit division.
    const auto thousandths = static_cast<std::int64_t>(thousandths_);
    return resource == names::kCpu ? thousandths : (thousandths + 999) / 1000;
  }
  const Thousandths exact = resource == names::kCpu ? thousandths_ : (thousandths_ + 999) / 1000;
  return static_cast<std::int64_t>(std::clamp<Thousandths>(exact, -kMaxAmount, kMaxAmount));
}

Quantity Quantity::from_amount(Symbol resource, std::int64_t amount) {
  return resource == names::kCpu ? from_thousandths(amount) : from_units(amount);
}

std::string Quantity::to_string() const {
  if (!is_whole()) return fmt::format("{}m", thousandths_);
  constexpr std::array kSuffixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
  Thousandths units = thousandths_ / 1000;
  std::size_t suffix = 0;
  for (; units != 0 && units % 1024 == 0 && suffix + 1 < kSuffixes.size(); ++suffix) units /= 1024;
  return fmt::format("{}{}", units, kSuffixes[suffix]);
}

bool is_huge_pages(Symbol resource) { return resource.text().starts_with("hugepages-"); }

bool is_extended(Symbol resource) {
  if (resource == names::kCpu || resource == names::kMemory) return false;
  const std::string_view name = resource.text();
  return name.find('/') != std::string_view::npos && name.find("kubernetes.io/") == std::string_view::npos &&
         !name.starts_with("requests.");
}

bool is_scalar(Symbol resource) {
  const std::string_view name = resource.text();
  return is_extended(resource) || is_huge_pages(resource) || name.starts_with("attachable-volumes-") ||
         name.find("kubernetes.io/") != std::string_view::npos;
}

bool is_tracked(Symbol resource) { return is_scored(resource, 1); }

bool is_scored(Symbol resource, std::int64_t request) {
  return resource == names::kCpu || resource == names::kMemory || resource == names::kEphemeralStorage ||
         (request > 0 && is_scalar(resource));
}

}  // namespace berth
