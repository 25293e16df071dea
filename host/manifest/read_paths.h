#pragma once

#include <span>

#include "host/manifest/read_file.h"

namespace berth {

/// Reads files, folders, and standard input for "-". Those of a folder's files that hold no Kubernetes object are
/// skipped, with one warning in the inventory. `options.on_progress` is told of the whole. Throws InputError.
void read_paths(std::span<const std::string> paths, bool recursive, const ReadOptions& options, PodPools& pools,
                Inventory& inventory, Problems& problems);

}  // namespace berth
