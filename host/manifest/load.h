// Files in, a cluster out: the way into host/manifest.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/manifest/objects.h"

namespace berth {

struct LoadOptions {
  std::vector<std::string> paths;  ///< Files, folders, or "-" for standard input.
  bool recursive = false;
  std::string default_namespace = "default";
  Keep keep = Keep::kNothingMore;
  /// Told how much has been read, from 0 to 1.
  std::function<void(double)> on_progress;
};

struct Loaded {
  Cluster cluster;
  std::vector<std::string> warnings;
};

/// Reads the objects, admits the new ones, and adds the pods that workloads lack. Throws InputError.
Loaded load_cluster(const LoadOptions& options);

}  // namespace berth
