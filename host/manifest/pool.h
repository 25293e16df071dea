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
  std::shared_ptr<const T> share(T&& value) {
    const Probe probe{absl::Hash<T>{}(value), &value};
    Shard& shard = shards_[(probe.hash >> 40) % shards_.size()];
    const std::scoped_lock lock(shard.mutex);
    return shard.entries
        .lazy_emplace(probe,
                      [&](const auto& construct) {
                        auto owner = std::make_shared<const T>(std::move(value));
                        construct(Entry{{probe.hash, owner.get()}, owner});
                      })
        ->owner;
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

  std::array<Shard, 64> shards_;
};

struct PodPools {
  Pool<PodSpec> specs;
  Pool<PodTemplate> templates;
};

}  // namespace berth
