#pragma once

#include <functional>
#include <string>

#include "host/base/problems.h"
#include "host/manifest/decode/pool.h"
#include "host/manifest/inventory.h"

namespace berth {

struct ReadOptions {
  Symbol default_namespace;
  Keep keep = Keep::kNothingMore;
  std::size_t block_bytes = std::size_t{1} << 18;
  /// Told how much of the file has been read, from 0 to 1.
  std::function<void(double)> on_progress;
  /// A file that holds no Kubernetes object, not even a broken one, is then no error.
  bool skips_other_content = false;
};

/// Adds a file's objects to the inventory in order, decoding them on every thread. False if it was skipped.
bool read_file(const std::string& path, const ReadOptions& options, PodPools& pools, Inventory& inventory,
               Problems& problems);

}  // namespace berth
