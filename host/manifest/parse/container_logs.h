// `kubectl cluster-info dump` prints each container's log between its lists. A log may hold any bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace berth {

inline constexpr std::string_view kLogIsCutShort = "a container's log does not end; was the file cut short?";

/// If the text's first line opens a log, the marker that closes it. That need not be at the start of a line.
std::optional<std::string> closing_marker_of_log(std::string_view text);

/// Leaves only the logs' newlines, so that lines keep their numbers. False if a log does not end.
[[nodiscard]] bool remove_container_logs(std::string& text);

}  // namespace berth
