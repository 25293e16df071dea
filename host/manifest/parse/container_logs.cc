#include "host/manifest/parse/container_logs.h"

#include <algorithm>

namespace berth {
namespace {

constexpr std::string_view kOpening = "==== START logs for container ";
constexpr std::string_view kClosing = "==== END logs for container ";

}  // namespace

std::optional<std::string> closing_marker_of_log(std::string_view text) {
  if (!text.starts_with(kOpening)) return std::nullopt;
  text.remove_prefix(kOpening.size());
  return std::string(kClosing).append(text.substr(0, text.find_first_of("\r\n")));
}

bool remove_container_logs(std::string& text) {
  std::string kept;
  std::size_t done = 0;
  for (auto at = text.find(kOpening); at != std::string::npos; at = text.find(kOpening, std::max(at + 1, done))) {
    // Within an object, such text would be indented.
    if (at > 0 && text[at - 1] != '\n') continue;
    const std::string marker = closing_marker_of_log(std::string_view(text).substr(at)).value_or("");
    const std::size_t end = text.find(marker, at);
    if (end == std::string::npos) return false;
    kept.append(text, done, at - done).append(std::count(&text[at], &text[end], '\n'), '\n');
    done = end + marker.size();
  }
  text.replace(0, done, kept);
  return true;
}

}  // namespace berth
