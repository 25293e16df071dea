#include "host/base/symbol.h"

#include <absl/container/node_hash_set.h>

#include <array>
#include <bit>
#include <cstring>
#include <mutex>

namespace berth {
namespace {

struct Shard {
  std::mutex mutex;
  absl::node_hash_set<std::string> texts;
};

const std::string* intern_shared(absl::string_view text) {
  // Never destroyed: static symbols may outlive any destructor.
  static auto& shards = *new std::array<Shard, 64>;
  Shard& shard = shards[(absl::HashOf(text) >> 32) % shards.size()];
  const std::scoped_lock lock(shard.mutex);
  return &*shard.texts.emplace(text).first;
}

/// A text's length and both of its ends, which for up to 16 bytes is all of it.
struct Outline {
  std::uint64_t head = 0;
  std::uint64_t tail = 0;
  std::size_t size = 0;

  bool operator==(const Outline&) const = default;
};

template <class Integer>
Outline read_ends(std::string_view text) {
  Integer head = 0;
  Integer tail = 0;
  std::memcpy(&head, text.data(), sizeof head);
  std::memcpy(&tail, text.data() + text.size() - sizeof tail, sizeof tail);
  return {head, tail, text.size()};
}

Outline outline_of(std::string_view text) {
  if (text.size() >= 8) return read_ends<std::uint64_t>(text);
  if (text.size() >= 4) return read_ends<std::uint32_t>(text);
  return text.size() >= 2 ? read_ends<std::uint16_t>(text) : read_ends<std::uint8_t>(text);
}

/// Most texts were seen a moment ago, and need no lock.
const std::string* intern(std::string_view text) {
  struct Recent {
    Outline outline;
    const std::string* text = nullptr;
  };
  thread_local std::array<Recent, 2048> recent{};
  const Outline outline = outline_of(text);
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = (outline.head + outline.size + std::rotl(outline.tail, 29)) * kGoldenRatio;
  Recent& entry = recent[mixed >> (64 - std::countr_zero(recent.size()))];
  if (entry.outline != outline || (text.size() > 16 && *entry.text != text)) {
    entry = {outline, intern_shared({text.data(), text.size()})};
  }
  return entry.text;
}

}  // namespace

Symbol::Symbol(std::string_view text) : text_(text.empty() ? nullptr : intern(text)) {}

}  // namespace berth
