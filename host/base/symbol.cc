#include "host/base/symbol.h"

#include <absl/container/node_hash_set.h>

#include <array>
#include <bit>
#include <cstring>
#include <mutex>

#include "host/base/symbol_lease.h"

namespace berth {
namespace {

using Entry = Symbol::Entry;

struct ByText {
  using is_transparent = void;

  static absl::string_view text_of(absl::string_view text) { return text; }
  static absl::string_view text_of(const Entry& entry) { return entry.text; }
  std::size_t operator()(const auto& key) const { return absl::HashOf(text_of(key)); }
  bool operator()(const auto& a, const auto& b) const { return text_of(a) == text_of(b); }
};

struct Shard {
  std::mutex mutex;
  absl::node_hash_set<Entry, ByText, ByText> entries;
};

std::array<Shard, 64>& shards() {
  // Never destroyed: static symbols may outlive any destructor.
  static auto& all = *new std::array<Shard, 64>;
  return all;
}

bool is_reclaiming = false;
thread_local SymbolLease* lease_in_scope = nullptr;

/// The lease takes it under the lock, before anyone can reclaim it.
const Entry* intern_shared(absl::string_view text, std::uint64_t hash) {
  Shard& shard = shards()[(hash >> 32) % shards().size()];
  const std::scoped_lock lock(shard.mutex);
  const Entry& entry =
      *shard.entries.lazy_emplace(text, [&](const auto& make) { make(std::string(text), !is_reclaiming); });
  if (lease_in_scope != nullptr) lease_in_scope->hold(&entry);
  return &entry;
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
const Entry* intern(std::string_view text) {
  struct Recent {
    Outline outline;
    const Entry* entry = nullptr;
  };
  thread_local std::array<Recent, 8192> all{};
  const Outline outline = outline_of(text);
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = (outline.head + outline.size + std::rotl(outline.tail, 29)) * kGoldenRatio;
  Recent& recent = all[mixed >> (64 - std::countr_zero(all.size()))];
  if (recent.outline == outline && (text.size() <= 16 || recent.entry->text == text)) return recent.entry;
  const Entry* entry = intern_shared({text.data(), text.size()}, mixed);
  if (entry->is_permanent) recent = {outline, entry};
  return entry;
}

}  // namespace

Symbol::Symbol(std::string_view text) : entry_(text.empty() ? nullptr : intern(text)) {}

void start_reclaiming_symbols() { is_reclaiming = true; }

void reclaim_symbols() {
  if (!is_reclaiming) return;
  for (Shard& shard : shards()) {
    const std::scoped_lock lock(shard.mutex);
    absl::erase_if(shard.entries, [](const Entry& each) { return each.leases == 0 && !each.is_permanent; });
  }
}

Symbol keep_for_good(Symbol symbol) {
  if (!symbol.empty()) symbol.fields()->is_permanent = true;
  return symbol;
}

SymbolLease::Scope::Scope(SymbolLease& lease) { lease_in_scope = &lease; }

SymbolLease::Scope::~Scope() { std::exchange(lease_in_scope, nullptr)->held_.shrink_to_fit(); }

SymbolLease::SymbolLease(const SymbolLease& other) {
  for (const Entry* each : other.held_) hold(each);
}

SymbolLease::~SymbolLease() {
  for (const Entry* each : held_) --each->leases;
}

void SymbolLease::hold(const Entry* entry) {
  if (entry == nullptr || entry->is_permanent) return;
  ++entry->leases;
  held_.push_back(entry);
}

}  // namespace berth
