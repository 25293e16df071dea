#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/base/json.h"
#include "host/live/decider.h"
#include "host/live/writer.h"

namespace berth::live {

/// Gives claims that wait for their first consumer the storage that the solver chose.
class VolumeBinder {
 public:
  VolumeBinder(Cache& cache, Writer& writer, kube::Task on_refusal)
      : cache_(cache), writer_(writer), on_refusal_(std::move(on_refusal)) {}
  VolumeBinder(const VolumeBinder&) = delete;
  VolumeBinder& operator=(const VolumeBinder&) = delete;
  ~VolumeBinder();  // NOLINT(bugprone-exception-escape): restore() looks before it reads

  /// The cache shows it at once, so that no other claim is given the same volume.
  void promise(const CachedPod& pod, const VolumeChoice& choice);

  struct Progress {
    bool is_bound = false;
    std::string refusal;  ///< If set, it never will be on this node.
  };
  Progress progress(const CachedPod& pod, const VolumeChoice& choice) const;

 private:
  using Target = std::pair<const kube::Resource*, ObjectKey>;
  struct Original {
    std::string version;
    StorageObject object;
  };

  template <class T>
  const T* find(const kube::Resource& resource, const ObjectKey& key) const;
  void write(const Target& target, StorageObject changed, const std::string& path, Json fields);
  void restore(const Target& target, const Original& original);

  Cache& cache_;
  Writer& writer_;
  kube::Task on_refusal_;
  absl::flat_hash_map<Target, Original> unanswered_;
};

}  // namespace berth::live
