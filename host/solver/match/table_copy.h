#pragma once

#include <span>

#include "host/solver/match/row.h"

namespace berth {

/// The tables with columns of their own, which another thread may read while reserve changes the real ones.
class TableCopy {
 public:
  /// Only shortlists need the rough columns.
  TableCopy(const ReserveContext& context, bool has_rough_columns);
  TableCopy(const TableCopy&) = delete;
  TableCopy& operator=(const TableCopy&) = delete;

  /// As they are now. Nothing may be reading them.
  const Tables& refresh();

 private:
  const ReserveContext& context_;
  JournalCursor cursor_;
  AlignedVector<std::int64_t> columns_;
  AlignedVector<float> rough_columns_;
  Tables tables_;
};

}  // namespace berth
