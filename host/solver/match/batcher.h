#pragma once

#include <tbb/task_group.h>

#include "host/solver/match/row_pool.h"
#include "host/solver/match/shortlist_repair.h"
#include "host/solver/match/table_copy.h"

namespace berth {

/// Where reserve finds a pod's node. A pinned pod may have neither, and one for a LoneSearch has neither.
struct Source {
  Row* row = nullptr;
  const ShortlistJob* shortlist = nullptr;
};

/// How much of a state the backend has been sent.
struct BackendCursor final : DerivedState {
  explicit BackendCursor(const ClusterState& /*state*/);

  std::uint64_t source;  ///< Tells this state from any other that the backend has served.
  JournalCursor journal;
  std::uint64_t sets_version = 0;
};

/// Cuts the queue into batches, and has the backend match each: a row for a kind that recurs or
/// depends on other pods, a shortlist for any other pod.
///
/// Where it pays, other threads match the next batch while reserve uses this one.
class Batcher {
 public:
  struct Options {
    Backend& backend;
    BackendCursor& sent;
    std::int32_t batch_pods;
    std::int32_t most_rows;
    bool is_in_order = true;  ///< Otherwise the queue is a list of examples, and they come out of turn.
  };

  Batcher(const ReserveContext& context, const Options& options);
  Batcher(const Batcher&) = delete;
  Batcher& operator=(const Batcher&) = delete;
  ~Batcher();

  /// Matches a new batch unless the last one has the position. A gang's trials may go back.
  const Source& source_at(std::int32_t position) {
    if (!current_.has(position)) move_to(position);
    return current_.sources[position - current_.start];
  }
  /// Matches for this pod alone, unless a row or the last shortlist serves. So many of its like come next.
  const Source& source_out_of_turn(std::int32_t position, std::int32_t alike);
  /// Null unless the last batch has the position, with a row.
  const Row* row_at(std::int32_t position) const {
    return current_.has(position) ? current_.sources[position - current_.start].row : nullptr;
  }
  ShortlistRepair& shortlists() { return repair_; }
  /// Spent so far on matching, or on waiting for it.
  double seconds() const { return seconds_; }

 private:
  /// What is matched for a pod.
  enum class Way : std::uint8_t { kNothing, kShortlist, kRow };
  /// A kind's pods from one position on, for as long as they come close enough to share a row.
  struct Stint {
    std::int32_t end;
    std::int32_t pods;
  };

  /// How a shape has come of late, out of turn.
  struct Streak {
    std::int32_t last_seen = 0;
    std::int32_t pods = 0;
  };

  /// A batch, with the room for its results.
  struct PendingBatch {
    std::int32_t start = 0;
    std::size_t journal_end = 0;  ///< When it was matched.
    std::vector<Source> sources;
    Batch batch;
    std::vector<Row*> new_rows;
    // Copies for a batch that is matched ahead, since the logs and the journal move as they grow.
    std::vector<Arrival> arrivals;
    std::vector<NodeId> changed;
    std::vector<Shortlist> shortlists;
    AlignedVector<Word> masks;

    std::int32_t end() const { return start + next_id(sources); }
    bool has(std::int32_t position) const { return position >= start && position < end(); }
  };

  void move_to(std::int32_t position);
  void find_stints();
  bool wants_row(std::int32_t position) const;
  bool is_pinned(const EncodedPod& encoded) const { return context_.queue.notes(encoded.shape).pinned_to != kNoNode; }
  /// `has_row()` says whether the pod's kind has a row, or comes often enough to repay one.
  template <class HasRow>
  Way way_for(const EncodedPod& encoded, std::int32_t pods_of_shape, const HasRow& has_row) const;
  void clear(PendingBatch& pending, std::int32_t start) const;
  void fill(PendingBatch& pending, std::int32_t start);
  void provide_masks(PendingBatch& pending) const;
  const ShortlistJob& shortlist_for(ShapeId shape, PendingBatch& pending) const;
  bool add(PendingBatch& pending);
  void match(PendingBatch& pending, const Tables& tables, const TableChanges& changes);
  void match_ahead();
  TableChanges unsent_changes();

  const ReserveContext& context_;
  Backend& backend_;
  std::int32_t batch_pods_;
  RowPool rows_;
  std::vector<Stint> stints_;
  std::vector<std::int32_t> pods_of_shape_;
  std::vector<Streak> streaks_;
  std::size_t solve_start_;
  BackendCursor& sent_;
  bool has_sent_queue_ = false;
  PendingBatch current_;
  PendingBatch ahead_;
  std::optional<TableCopy> copy_;
  tbb::task_group matching_ahead_;
  ShortlistRepair repair_;
  double seconds_ = 0;
};

}  // namespace berth
