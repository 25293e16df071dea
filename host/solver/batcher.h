#pragma once

#include "host/solver/row_pool.h"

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
  Batcher(const ReserveContext& context, Backend& backend, std::int32_t batch_pods, std::int32_t most_rows);

  /// Matches the pods from `start` on, against the cluster as it is. Gives one source for each.
  std::span<const Source> match_from(std::int32_t start);

 private:
  /// A kind's pods from one position on, for as long as they come close enough to share a row.
  struct Stint {
    std::int32_t end;
    std::int32_t pods;
  };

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
  std::vector<Source> sources_;
  std::vector<Row*> started_;
  std::vector<Shortlist> shortlists_;
  AlignedVector<Word> shortlist_masks_;
};

}  // namespace berth
