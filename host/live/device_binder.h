#pragma once

#include "host/live/cache.h"
#include "host/live/claim_requests.h"
#include "host/live/writer.h"

namespace berth::live {

/// Writes the allocations and reservations that the solver chose, before their pod is bound.
///
/// The API server does not keep two claims from naming one device, so berth does. A device is *promised* in the cache
/// until its write has landed or no longer can. A pod is bound only once the watch has shown its claims, and with them
/// every earlier write of any scheduler. If another claim then has one of the devices, berth gives its own up.
class DeviceBinder {
 public:
  DeviceBinder(kube::Loop& loop, Cache& cache, Writer& writer, kube::Task on_progress)
      : loop_(loop), cache_(cache), writer_(writer), on_progress_(std::move(on_progress)) {}
  DeviceBinder(const DeviceBinder&) = delete;
  DeviceBinder& operator=(const DeviceBinder&) = delete;
  ~DeviceBinder();  // NOLINT(bugprone-exception-escape): it only erases

  void promise(const CachedPod& pod, std::span<const ClaimChoice> choices);

  struct Progress {
    bool is_ready = true;
    std::optional<std::string> refusal;  ///< The decision cannot stand. Empty if a change has only overtaken it.
  };
  /// Makes the next write, if one is due.
  Progress advance(const CachedPod& pod);

  /// Unless the pod is bound, its claims are given back once their writes have ended.
  void end(const CachedPod& pod, bool is_bound);
  /// Frees a claim that keeps a pod from the nodes that could take it.
  void deallocate(const ClaimKey& key);
  /// Call it when claims have changed.
  void review();

  /// Another scheduler is at work on a pod with claims, and may have chosen devices that it has yet to write.
  void note_rival() { rival_seen_ = loop_.now(); }
  bool has_unfinished() const { return !abandoned_.empty(); }

 private:
  struct Wanted {
    ClaimKey key;
    bool is_new;
    std::string pod_uid;
    ClaimUser pod;
    Time since;
    std::optional<Time> seen_reserved;
  };

  struct Written {
    std::string version;
    std::string error;  ///< Set once the API server has refused it.
  };

  std::optional<WatchedClaim> watched(const ClaimKey& key) const;
  bool awaits_write(WatchedClaim watched) const;
  bool shares_a_device(const ClaimKey& key) const;
  Progress advance(const CachedPod& pod, Wanted& wanted);
  void allocate(WatchedClaim watched, const CachedPod& pod, const Wanted& wanted, const Allocation& promised);
  Progress check_reserved(Wanted& wanted);
  /// If it has not, a review follows soon.
  bool has_come(Time time);
  /// False while a write is under way.
  bool give_back(const Wanted& wanted);
  using NextRequest = kube::Request (*)(const kube::Reply&, const ClaimKey&, const std::string& version);
  void write(WatchedClaim watched, kube::Request request, NextRequest next = nullptr);
  void send(const ClaimKey& key, const std::string& version, kube::Request request, NextRequest next);

  kube::Loop& loop_;
  Cache& cache_;
  Writer& writer_;
  kube::Task on_progress_;
  absl::flat_hash_map<const CachedPod*, std::vector<Wanted>> wanted_;
  std::vector<Wanted> abandoned_;
  absl::flat_hash_map<ClaimKey, Written> written_;  ///< At most one write is made for each version of a claim.
  std::optional<Time> rival_seen_;
  std::optional<kube::CancelHandle> timer_;
};

}  // namespace berth::live
