#pragma once

#include <absl/container/flat_hash_set.h>

#include <array>
#include <memory>
#include <mutex>

#include "host/model/pod.h"

namespace berth {

/// Stores equal values once. Any thread may share one.
template <class T>
class Pool {
 public:
  /// One thread's way in. Most values were seen a moment ago, and need no lock.
  class Door {
   public:
    explicit Door(Pool& pool) : pool_(pool) {}

    std::shared_ptr<const T> share(T&& value) {
      const std::size_t hash = absl::Hash<T>{}(value);
      auto& [recent_hash, recent] = recent_[hash % recent_.size()];
      if (std::exchange(recent_hash, hash) != hash || !recent || *recent != value)
        recent = pool_.share(hash, std::move(value));
      return recent;
    }

   private:
    Pool& pool_;
    std::array<std::pair<std::size_t, std::shared_ptr<const T>>, 1024> recent_;
  };

  /// Forgets the values that only the pool still holds, and gives how many are left.
  std::size_t drop_unused() {
    std::size_t left = 0;
    for (Shard& shard : shards_) {
      const std::scoped_lock lock(shard.mutex);
      absl::erase_if(shard.entries, [](const Entry& entry) { return entry.owner.use_count() == 1; });
      left += shard.entries.size();
    }
    return left;
  }

 private:
  struct Probe {
    std::size_t hash;
    const T* value;
  };
  struct Entry : Probe {
    std::shared_ptr<const T> owner;
  };
  struct ByValue {
    using is_transparent = void;
    std::size_t operator()(const Probe& probe) const { return probe.hash; }
    bool operator()(const Probe& a, const Probe& b) const { return a.hash == b.hash && *a.value == *b.value; }
  };
  struct Shard {
    std::mutex mutex;
    absl::flat_hash_set<Entry, ByValue, ByValue> entries;
  };

  std::shared_ptr<const T> share(std::size_t hash, T&& value) {
    const Probe probe{hash, &value};
    Shard& shard = shards_[(hash >> 40) % shards_.size()];
    const std::scoped_lock lock(shard.mutex);
    const auto store = [&](const auto& construct) {
      auto owner = std::make_shared<const T>(std::move(value));
      construct(Entry{{hash, owner.get()}, owner});
    };
    return shard.entries.lazy_emplace(probe, store)->owner;
  }

  std::array<Shard, 64> shards_;
};

struct PodPools {
  Pool<PodSpec> specs;
  Pool<PodTemplate> templates;
};

}  // namespace berth
