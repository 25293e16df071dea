#include "host/manifest/parse/resemblance.h"

#include "host/manifest/parse/byte_source.h"

namespace berth {

bool resembles_object(const Field& document) {
  if (!document.is_object()) return false;
  int type_keys = 0;
  int body_keys = 0;
  int other_keys = 0;
  document.for_each_member([&](std::string_view key, const Field& /*value*/) {
    ++(key == "apiVersion" || key == "kind"                   ? type_keys
       : key == "metadata" || key == "spec" || key == "items" ? body_keys
                                                              : other_keys);
  });
  // One key is not enough: a Chart.yaml has an apiVersion, and a chart's values may have a kind. But a manifest that
  // was cut after its first line has nothing else.
  return type_keys + body_keys >= 2 || (type_keys == 1 && other_keys == 0);
}

bool is_array_of_objects(const Field& document) {
  if (!document.is_list()) return false;
  bool found = false;
  // Discovery's lists of resources have a kind and an apiVersion too, but no metadata.
  document.for_each([&](const Field& item) { found = found || (resembles_object(item) && item["metadata"]); });
  return found;
}

bool text_resembles_object(const std::string& path) {
  constexpr std::size_t kSearchedBytes = std::size_t{1} << 20;
  std::string start;
  ByteSource(path).read_more(start, kSearchedBytes);
  std::erase(start, '\0');  // So that UTF-16 matches.
  return std::ranges::any_of(std::array{"apiVersion", "kind:", "\"kind\""},
                             [&](const char* key) { return start.find(key) != std::string::npos; });
}

}  // namespace berth
