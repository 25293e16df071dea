#include "host/solver/match/table_copy.h"

namespace berth {

TableCopy::TableCopy(const ReserveContext& context, bool has_rough_columns)
    : context_(context), tables_(context.queue.tables()) {
  columns_.assign(tables_.columns.begin(), tables_.columns.end());
  if (has_rough_columns) rough_columns_.assign(tables_.rough_columns.begin(), tables_.rough_columns.end());
  cursor_.advance(context.journal());
  tables_.columns = columns_;
  tables_.rough_columns = rough_columns_;
}

const Tables& TableCopy::refresh() {
  const Tables& real = context_.queue.tables();
  const auto changed = cursor_.advance(context_.journal()).value();
  for (Column column = 0; column * real.column_stride < std::ssize(columns_); ++column) {
    // Placements never change what a node offers.
    if (column >= allocatable_column(kCpu) && column == allocatable_column(resource_of(column))) continue;
    const std::int64_t first = column * real.column_stride;
    for (const NodeId node : changed) columns_[first + node] = real.columns[first + node];
    if (rough_columns_.empty()) continue;
    for (const NodeId node : changed) rough_columns_[first + node] = real.rough_columns[first + node];
  }
  return tables_;
}

}  // namespace berth
