#pragma once

#include "host/live/cache.h"
#include "host/live/writer.h"

namespace berth::live {

/// Writes the phase of Volcano's PodGroups, as its scheduler would. Its Job controller makes no pods before that.
class VolcanoStatus {
 public:
  VolcanoStatus(kube::Loop& loop, Cache& cache, Writer& writer, const SchedulerConfig& config)
      : loop_(loop), cache_(cache), writer_(writer), config_(config) {}

  /// Something has changed. A review reads every pod, so there is at most one a second.
  void review_soon();

 private:
  struct Written {
    std::string version;  ///< Each is patched only once.
    Time first_seen;
    bool is_ours = false;
  };
  /// Those that have not finished.
  struct Members {
    bool has_ours = false;
    bool has_others = false;
    std::int64_t running = 0;
  };

  void review();
  static std::string_view phase_of(const Gang& gang, const Members& members);
  void write(const ObjectKey& key, const std::string& version, std::string_view phase, bool to_subresource);

  kube::Loop& loop_;
  Cache& cache_;
  Writer& writer_;
  const SchedulerConfig& config_;
  absl::flat_hash_map<ObjectKey, Written> written_;
  std::optional<kube::CancelHandle> reviewing_;
};

}  // namespace berth::live
