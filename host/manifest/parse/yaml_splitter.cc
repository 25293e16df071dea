#include "host/manifest/parse/yaml_splitter.h"

#include <absl/strings/str_replace.h>
#include <sys/mman.h>
#include <unistd.h>

#include <optional>
#include <set>

namespace berth {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

bool starts_with_word(std::string_view line, std::string_view word) {
  // The first byte spares most lines a call to memcmp.
  return line.starts_with(word.front()) && line.starts_with(word) &&
         (line.size() == word.size() || is_space(line[word.size()]));
}

bool is_blank(std::string_view line) {
  const auto first = line.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos || line[first] == '#';
}

/// kubectl does not indent a closing quote that follows a line break, so an item may have a line at the margin.
bool may_have_key(std::string_view line) { return line.find(':') != std::string_view::npos; }

/// The words that follow the sign where a value could open: `&` for anchors, `*` for aliases.
std::set<std::string_view> names_after(char sign, std::string_view text) {
  constexpr std::string_view kBreaks = " \t\r\n,[]{}";
  std::set<std::string_view> names;
  for (auto at = text.find(sign); at != std::string_view::npos; at = text.find(sign, at + 1)) {
    if (at > 0 && kBreaks.find(text[at - 1]) == std::string_view::npos) continue;
    const std::string_view name = text.substr(at + 1, text.find_first_of(kBreaks, at) - at - 1);
    if (!name.empty()) names.insert(name);
  }
  return names;
}

/// Whether one item might refer to another.
bool may_have_anchor(std::string_view text) {
  const std::set<std::string_view> anchors = names_after('&', text);
  return !anchors.empty() &&
         std::ranges::any_of(names_after('*', text), [&](std::string_view alias) { return anchors.contains(alias); });
}

struct SplitList {
  std::string without_items;
  std::vector<Piece> items;
};

std::optional<SplitList> split_list(const Piece& document) {
  SplitList list;
  bool in_items = false;
  std::size_t indent = 0;
  std::int64_t number = document.position;
  for (std::string_view rest = document.text; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    const std::size_t depth = std::min(line.find_first_not_of(' '), line.size());
    if (in_items && starts_with_word(line.substr(depth), "-") && (list.items.empty() || depth == indent)) {
      indent = depth;
      list.items.push_back({line, Piece::Form::kYamlItem, number});
    } else if (in_items && !list.items.empty() && (depth > indent || is_blank(line) || !may_have_key(line))) {
      list.items.back().text = {list.items.back().text.begin(), line.end()};
    } else if (!in_items || !is_blank(line)) {
      const bool opens_items = starts_with_word(line, "items:") && is_blank(line.substr(sizeof "items:" - 1));
      if ((in_items && (depth > 0 || list.items.empty())) || (opens_items && !list.items.empty())) return std::nullopt;
      in_items = opens_items;
      list.without_items += line;
    }
  }
  if (list.items.empty() || may_have_anchor(document.text)) return std::nullopt;
  return list;
}

std::vector<Piece> split_documents(std::string_view text) {
  std::vector<Piece> documents;
  bool ended = true;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (ended || starts_with_word(line, "---")) documents.push_back({line, Piece::Form::kYaml, number});
    documents.back().text = {documents.back().text.begin(), line.end()};
    ended = starts_with_word(line, "...");
  }
  return documents;
}

/// Makes the chunk's end return its pages to the system, so that the objects take the place of the file.
void release_when_done(Chunk& chunk, const std::shared_ptr<std::string>& file) {
  const std::string_view last = chunk.pieces.back().text;
  const std::string_view own(chunk.pieces.front().text.begin(), last.end());
  chunk.text = {file.get(), [file, own](const std::string* /*text*/) {
                  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
                  void* start = file->data() + (own.data() - file->data());
                  std::size_t bytes = own.size();
                  if (std::align(page, page, start, bytes) != nullptr)
                    madvise(start, bytes - bytes % page, MADV_DONTNEED);
                }};
}

}  // namespace

std::vector<Chunk> split_yaml(std::string text, std::size_t chunk_bytes) {
  // kubectl's YAML 1.1 takes all of these for line breaks, and writes the last two bare. The parsers do not.
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}, {"\u0085", "\n"}, {"\u2028", "\n"}, {"\u2029", "\n"}}, &text);
  absl::StrReplaceAll({{"\uFEFF", ""}}, &text);  // Files that were joined each bring their byte-order mark.
  const auto shared = std::make_shared<std::string>(std::move(text));
  std::vector<Chunk> chunks;
  std::size_t filled = 0;
  const auto add = [&](const Piece& piece, const std::shared_ptr<const std::string>& list) {
    if (chunks.empty() || filled >= chunk_bytes || chunks.back().list != list) {
      chunks.push_back({shared, {}, list});
      filled = 0;
    }
    chunks.back().pieces.push_back(piece);
    filled += piece.text.size();
  };
  for (const Piece& document : split_documents(*shared)) {
    std::optional<SplitList> list = split_list(document);
    if (!list) {
      add(document, nullptr);
      continue;
    }
    const auto without_items = std::make_shared<const std::string>(std::move(list->without_items));
    for (const Piece& item : list->items) add(item, without_items);
    chunks.push_back({without_items, {{*without_items, Piece::Form::kYaml, document.position}}});
    filled = chunk_bytes;
  }
  for (Chunk& chunk : chunks) {
    if (chunk.text == shared) release_when_done(chunk, shared);
  }
  return chunks;
}

}  // namespace berth
