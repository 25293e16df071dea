#pragma once

#include "host/solver/row_pool.h"
#include "host/solver/shortlist_repair.h"

namespace berth {

/// Where reserve finds a pod's node. A pinned pod may have neither.
struct Source {
  Row* row = nullptr;
  const ShortlistJob* shortlist = nullptr;
};

/// Cuts the queue into batches, and has the backend match each: a row for a kind that recurs or
/// depends on other pods, a shortlist for any other pod.
class Batcher {
 public:
  struct Options {
    Backend& backend;
    std::int32_t batch_pods;
    std::int32_t most_rows;
  };

  Batcher(const ReserveContext& context, const Options& options);

  /// Matches a new batch unless the last one has the position. A gang's trials may go back.
  const Source& source_at(std::int32_t position) {
    if (position < start_ || position >= start_ + std::ssize(sources_)) match_from(position);
    return sources_[position - start_];
  }
  ShortlistRepair& shortlists() { return repair_; }

  /// Spent on matching so far.
  double seconds() const { return seconds_; }

 private:
  /// A kind's pods from one position on, for as long as they come close enough to share a row.
  struct Stint {
    std::int32_t end;
    std::int32_t pods;
  };

  void match_from(std::int32_t start);
  void find_stints();
  bool wants_row(std::int32_t position) const;
  bool add(std::int32_t position, std::int32_t start);
  void place_shortlists();

  const ReserveContext& context_;
  Backend& backend_;
  std::int32_t batch_pods_;
  RowPool rows_;
  std::vector<Stint> stints_;
  std::optional<std::size_t> journal_sent_;

  Batch batch_;
  std::int32_t start_ = 0;
  std::vector<Source> sources_;
  std::vector<Row*> started_;
  std::vector<Shortlist> shortlists_;
  AlignedVector<Word> shortlist_masks_;
  ShortlistRepair repair_;
  double seconds_ = 0;
};

}  // namespace berth
