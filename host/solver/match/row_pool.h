#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>

#include "host/solver/match/row.h"

namespace berth {

/// Lends rows to kinds of pod for stretches of the queue, within a bound on their number.
class RowPool {
 public:
  RowPool(const ReserveContext& context, std::int32_t most_rows, bool is_in_order);

  /// A row that lags by more placements than this costs more to repair than to match afresh.
  std::int32_t longest_lag() const { return longest_lag_; }

  /// Then the rules keep their row while the shapes change.
  bool is_costly_to_count(TopologyRulesId rules) const;

  /// The row that the kind has on loan at this position, or null.
  Row* on_loan(std::int32_t kind, std::int32_t position) const;

  /// Lends a row for the positions in `stint`. If it must be matched, its jobs join the batch, and it joins `started`.
  /// Reserve has yet to see the pods from `batch_start` on. Null if there is no room until it has.
  Row* lend(const EncodedPod& encoded, ShapeId shape, Range stint, std::int32_t batch_start, Batch& batch,
            std::vector<Row*>& started);

 private:
  struct Loan {
    std::unique_ptr<Row> row;
    std::pair<ShapeId, std::int32_t> form{Row::kNoShape, -1};
    std::int32_t kind = 0;
    TopologyRulesId rules = kNoTopologyRules;
    std::int32_t ends = 0;  ///< The first position at which the row is free.
  };

  Loan* find_handover(const EncodedPod& encoded, ShapeId shape, std::int32_t position);
  Loan* find_spare(std::int32_t position, std::int32_t batch_start);

  const ReserveContext& context_;
  std::int32_t most_rows_;
  std::int32_t longest_lag_;
  std::deque<Loan> loans_;
  absl::flat_hash_map<std::pair<ShapeId, std::int32_t>, std::vector<Loan*>> by_form_;
  std::vector<Loan*> by_kind_;
  std::vector<std::int32_t> last_of_shape_;  ///< A position.
  Tallies tallies_;
};

}  // namespace berth
