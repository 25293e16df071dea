#pragma once

#include <list>

#include "host/live/pending.h"
#include "host/live/reporter.h"

namespace berth::live {

/// Evicts pods in favour of others. Those are kept out of the queue until the watch shows every victim on its way
/// out, so that no second set is chosen.
class Evictor {
 public:
  struct Victim {
    Reporter::Subject pod;
    /// Nothing if it is only awaited, as another request evicts it.
    std::optional<Reporter::Subject> in_favour_of;
    std::string message;  ///< For its DisruptionTarget condition.
    std::string note;     ///< For its event.
    Symbol assumed_on;    ///< If it is not bound yet. It is deleted only if its Binding lands all the same.
    /// It goes only with its gang. Such pods go first, so that after a crash the need to evict the rest remains.
    bool is_elsewhere = false;
    bool is_requeued = false;  ///< See Reservations::requeued.
    bool is_written = false;
  };

  Evictor(kube::Loop& loop, Cache& cache, Writer& writer, Reporter& reporter,
          std::function<void(Pending&, bool)> hand_back)
      : loop_(loop), cache_(cache), writer_(writer), reporter_(reporter), hand_back_(std::move(hand_back)) {}

  /// Nothing is evicted until the API server shows each pod's nomination, which then outlives a crash.
  void evict(std::span<Pending* const> beneficiaries, std::vector<Victim> victims);
  void review();
  /// The cache still counts members of these that are about to go.
  absl::flat_hash_set<GangKey> gangs_losing_members();

 private:
  struct Job {
    std::vector<std::pair<std::weak_ptr<Pending>, Symbol>> nominations;
    std::vector<Victim> victims;
    Symbol scheduler;
    bool has_begun = false;
    bool has_failed = false;
    kube::CancelHandle timer;
  };
  using JobPtr = std::shared_ptr<Job>;

  /// True once the job is over.
  bool advance(const JobPtr& job);
  bool is_leaving(const Victim& victim);
  void write(const JobPtr& job, const Victim& victim, bool deletes);

  kube::Loop& loop_;
  Cache& cache_;
  Writer& writer_;
  Reporter& reporter_;
  std::function<void(Pending&, bool)> hand_back_;  ///< Told whether the victims are leaving.
  std::list<JobPtr> jobs_;
};

}  // namespace berth::live
