#include "host/cel/semver.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>

namespace berth::cel {

std::optional<Semver> Semver::parse(std::string_view text) {
  static const RE2 form(R"((\d+\.\d+\.\d+)(?:-([\w-]+(?:\.[\w-]+)*))?(?:\+[\w-]+(?:\.[\w-]+)*)?)");
  std::string core;
  std::string labels;
  if (text.find('_') != std::string_view::npos || !RE2::FullMatch(text, form, &core, &labels)) return std::nullopt;
  Semver version{.is_release = labels.empty()};
  const std::vector<std::string> parts = absl::StrSplit(core + "." + labels, '.', absl::SkipEmpty());
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const std::string& part = parts[at];
    std::uint64_t number = 0;
    if (!std::ranges::all_of(part, absl::ascii_isdigit)) {
      version.prerelease.emplace_back(part);
    } else if ((part.size() > 1 && part[0] == '0') || !absl::SimpleAtoi(part, &number)) {
      return std::nullopt;
    } else if (at < version.numbers.size()) {
      version.numbers[at] = number;
    } else {
      version.prerelease.emplace_back(number);
    }
  }
  return version;
}

std::string Semver::normalize(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  std::vector<std::string> parts = absl::StrSplit(std::string(text), absl::MaxSplits('.', 2));
  for (std::string& part : parts) {
    if (part.size() < 2) continue;
    part.erase(0, part.find_first_not_of('0'));
    if (!absl::ascii_isdigit(part[0])) part.insert(0, "0");
  }
  parts.resize(3, "0");
  return absl::StrJoin(parts, ".");
}

}  // namespace berth::cel
