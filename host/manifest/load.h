// Files in, a cluster out: the way into host/manifest.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/manifest/decode/objects.h"
#include "host/model/scheduler_config.h"

namespace berth {

struct LoadOptions {
  std::vector<std::string> paths;  ///< Files, folders, or "-" for standard input.
  bool recursive = false;
  std::string default_namespace = "default";
  Keep keep = Keep::kNothingMore;
  /// Told how much has been read, from 0 to 1.
  std::function<void(double)> on_progress;
  /// Gives the objects that come before the files' own.
  std::function<std::vector<Object>()> read_first;
  /// KIND/NAME=COUNT, for each workload to scale.
  std::vector<std::string> scales;
  /// A file whose pods are not added to the cluster, but are admitted as if they were.
  std::string sample_path;
  bool tolerates_extended_resources = false;  ///< The API server has ExtendedResourceToleration on.
  bool admits_queues = true;
  bool backfill = false;
  std::optional<Rules> rules;  ///< By default, the nearest to the cluster's own.
};

struct Loaded {
  Cluster cluster;
  std::vector<std::string> warnings;
  /// A lone workload gives one replica, unless it is a gang. Several objects give all of their pods.
  std::vector<Pod> sample;
  Rules rules;
};

inline Keep what_to_keep(const SchedulerConfig& config) {
  return config.extender_calls         ? Keep::kAnnotationsAndJson
         : config.has_custom_plugins() ? Keep::kAnnotations
                                       : Keep::kNothingMore;
}

/// Reads the objects, admits the new ones, and adds the pods that workloads lack. Throws InputError.
Loaded load_cluster(const LoadOptions& options);

/// From a file with Kueue's Configuration, or with the ConfigMap that holds it. Throws InputError.
QueueSettings load_queue_settings(const std::string& path);

}  // namespace berth
