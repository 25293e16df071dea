#include "host/report/command_words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

namespace berth {

std::string as_typed(std::span<const std::string> words) {
  const auto is_plain = [](unsigned char each) {
    return absl::ascii_isalnum(each) ||
           std::string_view("-_=./:,").find(static_cast<char>(each)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += !word.empty() && std::ranges::all_of(word, is_plain)
                ? word
                : "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
  }
  return line;
}

}  // namespace berth
