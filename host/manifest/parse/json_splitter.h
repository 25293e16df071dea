#pragma once

#include <deque>
#include <optional>

#include "host/manifest/parse/byte_source.h"
#include "host/manifest/parse/chunk.h"

namespace berth {

/// Cuts a stream of JSON documents into objects, and a List into its items, holding only one block
/// at a time. It only finds their ends: the parser judges what lies between. Items with no kind
/// wait for the end of their list, if that states its type after them.
class JsonSplitter {
 public:
  JsonSplitter(ByteSource& source, std::string start, std::size_t block_bytes);

  /// Nothing at the end of the file, or at a document that is not JSON. Throws InputError.
  std::optional<Chunk> next();

  /// After next() has given nothing: the rest of the file, without containers' logs.
  std::string take_rest();

 private:
  enum class State : std::uint8_t { kBetweenDocuments, kBeforeFirstItem, kAfterItem, kAfterItems, kInLog, kDone };
  enum class Step : std::uint8_t { kContinue, kEndChunk, kNeedsMore };

  Step advance(Chunk& chunk);
  Step split_document(Chunk& chunk);
  Step split_item(Chunk& chunk);
  Step finish_list(Chunk& chunk);
  Step skip_log();
  void refill();
  void add_piece(Chunk& chunk, const char* begin, const char* end);
  [[noreturn]] void fail(const char* where, std::string_view problem) const;

  ByteSource& source_;
  std::size_t block_bytes_;
  std::shared_ptr<const std::string> block_;
  std::string_view rest_;          ///< What is left of the block.
  std::int64_t block_offset_ = 0;  ///< In the file.
  bool at_end_ = false;
  State state_ = State::kBetweenDocuments;
  std::shared_ptr<const std::string> list_;
  bool list_has_type_ = false;
  bool waits_for_type_ = false;
  std::deque<Chunk> chunks_;  ///< Those that have not been handed out.
  std::string log_marker_;    ///< The one that closes the current log.
};

}  // namespace berth
