#include "host/model/rules.h"

#include <charconv>

namespace berth {

std::optional<Rules> Rules::parse(std::string_view name) {
  const Rules nearest = nearest_to(minor_of(name));
  return nearest.name() == name ? std::optional(nearest) : std::nullopt;
}

std::int32_t minor_of(std::string_view version) {
  if (version.starts_with('v')) version.remove_prefix(1);
  std::int32_t minor = 0;
  if (version.starts_with("1.")) std::from_chars(version.data() + 2, version.data() + version.size(), minor);
  return std::max(minor, 0);
}

}  // namespace berth
