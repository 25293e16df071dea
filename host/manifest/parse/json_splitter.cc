#include "host/manifest/parse/json_splitter.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/manifest/parse/container_logs.h"
#include "host/manifest/parse/json_scan.h"

namespace berth {
namespace {

std::shared_ptr<const std::string> padded(std::string text) {
  text.reserve(text.size() + kJsonPadding);
  return std::make_shared<const std::string>(std::move(text));
}

const char* skip_space(const char* at, const char* end) {
  while (at != end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) ++at;
  return at;
}

/// Where a document's top level stops: after `"items": [`, or after its closing brace.
struct TopLevel {
  const char* stop = nullptr;  ///< Null if the text ends first.
  bool is_list = false;
};

/// One past the string, the bracketed value or the single byte. Null if the text ends first.
const char* skip_token(const char* at, const char* end) {
  if (*at == '"') return skip_string(at, end);
  return *at == '{' || *at == '[' ? skip_to_close(at + 1, end, 1) : at + 1;
}

TopLevel scan_top_level(const char* at, const char* end) {
  std::string_view last_string;
  while (at != nullptr && at != end) {
    if (*at == '}') return {at + 1, false};
    if (*at == '[' && last_string == "\"items\"") return {at + 1, true};
    const char* begin = std::exchange(at, skip_token(at, end));
    if (*begin == '"' && at != nullptr) last_string = {begin, at};
  }
  return {};
}

bool has_key(std::string_view object, std::string_view quoted_key) {
  const char* end = object.end();
  for (const char* at = object.begin() + 1; at != nullptr && at != end; at = skip_token(at, end)) {
    if (*at != '"' || !std::string_view(at, end).starts_with(quoted_key)) continue;
    if (std::string_view(skip_space(at + quoted_key.size(), end), end).starts_with(':')) return true;
  }
  return false;
}

}  // namespace

JsonSplitter::JsonSplitter(ByteSource& source, std::string start, std::size_t block_bytes)
    : source_(source), block_bytes_(block_bytes), block_(padded(std::move(start))), rest_(*block_) {}

std::optional<Chunk> JsonSplitter::next() {
  while (state_ != State::kDone && (chunks_.empty() || waits_for_type_)) {
    Chunk chunk{block_, {}, list_};
    Step step = Step::kContinue;
    while (step == Step::kContinue) step = advance(chunk);
    if (step == Step::kNeedsMore) refill();
    if (!chunk.pieces.empty()) chunks_.push_back(std::move(chunk));
  }
  if (chunks_.empty()) return std::nullopt;
  Chunk first = std::move(chunks_.front());
  chunks_.pop_front();
  return first;
}

std::string JsonSplitter::take_rest() {
  std::string rest(rest_);
  source_.read_rest(rest);
  if (!remove_container_logs(rest)) throw InputError(fmt::format("{}: {}", source_.name(), kLogIsCutShort));
  source_.expect_text(rest);
  return rest;
}

JsonSplitter::Step JsonSplitter::advance(Chunk& chunk) {
  switch (state_) {
    case State::kBetweenDocuments: return split_document(chunk);
    case State::kBeforeFirstItem:
    case State::kAfterItem: return split_item(chunk);
    case State::kAfterItems: return finish_list(chunk);
    case State::kInLog: return skip_log();
    case State::kDone: break;
  }
  return Step::kEndChunk;
}

JsonSplitter::Step JsonSplitter::split_document(Chunk& chunk) {
  const char* end = rest_.end();
  const char* begin = skip_space(rest_.begin(), end);
  const char* first_key = begin == end ? end : skip_space(begin + 1, end);
  if (first_key == end && !at_end_) return Step::kNeedsMore;
  if (begin != end && *begin == '=') {
    if (!at_end_ && std::find(begin, end, '\n') == end) return Step::kNeedsMore;
    if (std::optional<std::string> marker = closing_marker_of_log({begin, end})) {
      log_marker_ = std::move(*marker);
      state_ = State::kInLog;
      return Step::kContinue;
    }
  }
  // YAML may open with a brace too, but does not quote its keys.
  if (begin == end || *begin != '{' || (first_key != end && *first_key != '"' && *first_key != '}')) {
    state_ = State::kDone;
    return Step::kEndChunk;
  }
  const TopLevel top = scan_top_level(first_key, end);
  if (top.stop == nullptr) return Step::kNeedsMore;
  if (!top.is_list) {
    add_piece(chunk, begin, top.stop);
    return Step::kContinue;
  }
  list_ = padded(std::string(begin, top.stop) + "]}");
  list_has_type_ = has_key(*list_, R"("kind")") && has_key(*list_, R"("apiVersion")");
  rest_ = {top.stop, end};
  state_ = State::kBeforeFirstItem;
  return Step::kEndChunk;
}

JsonSplitter::Step JsonSplitter::split_item(Chunk& chunk) {
  const char* end = rest_.end();
  const char* at = skip_space(rest_.begin(), end);
  if (at == end) return Step::kNeedsMore;
  if (*at == ']') {
    rest_ = {at + 1, end};
    state_ = State::kAfterItems;
    return Step::kEndChunk;
  }
  if (state_ == State::kAfterItem) {
    if (*at != ',') fail(at, "expected a comma or the end of the list");
    at = skip_space(at + 1, end);
    if (at == end) return Step::kNeedsMore;
  }
  if (*at != '{') fail(at, "expected an object in the list of items");
  const char* stop = skip_to_close(at + 1, end, 1);
  if (stop == nullptr) return Step::kNeedsMore;
  add_piece(chunk, at, stop);
  waits_for_type_ = waits_for_type_ || (!list_has_type_ && !has_key({at, stop}, R"("kind")"));
  state_ = State::kAfterItem;
  return Step::kContinue;
}

/// The List without its items becomes a piece too, so that the parser sees every byte.
JsonSplitter::Step JsonSplitter::finish_list(Chunk& chunk) {
  const char* stop = skip_to_close(rest_.begin(), rest_.end(), 1);
  if (stop == nullptr) return Step::kNeedsMore;
  chunk = {padded(list_->substr(0, list_->size() - 1).append(rest_.begin(), stop))};
  chunk.pieces.push_back({*chunk.text, Piece::Form::kJson, block_offset_ + (rest_.begin() - block_->data())});
  rest_ = {stop, rest_.end()};
  for (Chunk& waiting : chunks_) waiting.list = chunk.text;
  waits_for_type_ = false;
  list_ = nullptr;
  state_ = State::kBetweenDocuments;
  return Step::kEndChunk;
}

JsonSplitter::Step JsonSplitter::skip_log() {
  if (const std::size_t found = rest_.find(log_marker_); found != std::string_view::npos) {
    rest_.remove_prefix(found + log_marker_.size());
    state_ = State::kBetweenDocuments;
    return Step::kContinue;
  }
  if (at_end_) fail(rest_.end(), kLogIsCutShort);
  // The marker may have begun in this block.
  rest_.remove_prefix(rest_.size() - std::min(rest_.size(), log_marker_.size()));
  return Step::kNeedsMore;
}

void JsonSplitter::add_piece(Chunk& chunk, const char* begin, const char* end) {
  if (static_cast<std::size_t>(end - begin) > kMaxObjectBytes) fail(begin, kObjectIsTooLarge);
  chunk.pieces.push_back({{begin, end}, Piece::Form::kJson, block_offset_ + (begin - block_->data())});
  rest_ = {end, rest_.end()};
}

void JsonSplitter::refill() {
  if (at_end_) fail(rest_.end(), "the JSON ends too soon; was the file cut short?");
  if (rest_.size() > kMaxObjectBytes) fail(rest_.begin(), kObjectIsTooLarge);
  const std::size_t bytes = std::max(block_bytes_, rest_.size());
  std::string block;
  block.reserve(rest_.size() + bytes + kJsonPadding);
  block = rest_;
  at_end_ = !source_.read_more(block, bytes);
  block_offset_ += rest_.begin() - block_->data();
  block_ = padded(std::move(block));
  rest_ = *block_;
}

void JsonSplitter::fail(const char* where, std::string_view problem) const {
  throw InputError(fmt::format("{}: byte {}: {}", source_.name(), block_offset_ + (where - block_->data()), problem));
}

}  // namespace berth
