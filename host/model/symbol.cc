#include "host/model/symbol.h"

#include <absl/container/node_hash_set.h>

#include <array>
#include <mutex>

namespace berth {
namespace {

struct Shard {
  std::mutex mutex;
  absl::node_hash_set<std::string> texts;
};

const std::string* intern(std::string_view text) {
  // Never destroyed: static symbols may outlive any destructor.
  static auto& shards = *new std::array<Shard, 64>;
  // Most texts were seen a moment ago, and need no lock.
  thread_local std::array<const std::string*, 4096> recent{};

  const std::size_t hash = absl::Hash<std::string_view>{}(text);
  const std::string*& entry = recent[hash % recent.size()];
  if (entry == nullptr || *entry != text) {
    Shard& shard = shards[(hash >> 32) % shards.size()];
    const std::scoped_lock lock(shard.mutex);
    entry = &*shard.texts.emplace(absl::string_view(text.data(), text.size())).first;
  }
  return entry;
}

}  // namespace

Symbol::Symbol(std::string_view text) : text_(text.empty() ? nullptr : intern(text)) {}

}  // namespace berth
