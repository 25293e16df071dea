#include "host/replay/job_arrays.h"

#include <algorithm>

namespace berth::replay {
namespace {

/// Each array starts on a cache line of a GPU, which is two of a CPU's.
template <class T>
void allot(Offset<T>& offset, std::int64_t count, std::int64_t& end) {
  constexpr std::int64_t kCacheLine = 128;
  offset.bytes = end;
  end += (count * std::int64_t{sizeof(T)} + kCacheLine - 1) / kCacheLine * kCacheLine;
}

void lay_out_row(const Job& job, Layout& layout) {
  const auto most = [](const auto& all, const auto& size_of) {
    std::int64_t size = 0;
    for (const auto& each : all) size = std::max<std::int64_t>(size, size_of(each));
    return size;
  };
  const std::int64_t bounds =
      most(job.kinds, [](const Kind& each) { return std::int64_t{each.cells} * each.cell_chunks; });
  std::int64_t& end = layout.row_bytes;
  allot(layout.keys, job.tables.padded_nodes(), end);
  allot(layout.cell_of, job.tables.padded_nodes(), end);
  allot(layout.feasible, job.chunks(), end);
  allot(layout.least, most(job.kinds, [](const Kind& each) { return each.terms.size(); }), end);
  allot(layout.log_read, most(job.kinds, [](const Kind& each) { return each.sources.size(); }), end);
  allot(layout.counts, most(job.terms, [](const Term& each) { return each.counts.end; }), end);
  allot(layout.cells, most(job.kinds, [](const Kind& each) { return each.cells; }), end);
  allot(layout.bounds, bounds, end);
  allot(layout.members, bounds, end);
}

Layout lay_out(const Job& job, std::int32_t log_entries, std::int64_t rows) {
  constexpr std::int64_t kBytesForRows = std::int64_t{64} << 20;
  Layout layout;
  lay_out_row(job, layout);
  rows = std::max<std::int64_t>(std::min(rows, kBytesForRows / std::max<std::int64_t>(layout.row_bytes, 1)), 1);
  layout.row_count = static_cast<std::int32_t>(rows);
  std::int64_t& end = layout.bytes;
  allot(layout.totals, 1, end);
  allot(layout.columns, std::ssize(job.tables.columns), end);
  allot(layout.journal, std::ssize(job.pods), end);
  allot(layout.latest_entry, job.tables.padded_nodes(), end);
  allot(layout.chunk_keys, kChunkNodes, end);
  allot(layout.logs, log_entries, end);
  allot(layout.log_sizes, std::ssize(job.counters), end);
  allot(layout.pods_left, std::ssize(job.kinds), end);
  allot(layout.row_of, std::ssize(job.kinds), end);
  allot(layout.kind_in, rows, end);
  allot(layout.journal_read, rows, end);
  allot(layout.cells_used, rows, end);
  allot(layout.rows, rows * layout.row_bytes, end);
  return layout;
}

}  // namespace

Job JobArrays::job(std::int32_t rows) const {
  Job job{.tables = {.word_count = word_count,
                     .column_stride = column_stride,
                     .columns = columns,
                     .shapes = shapes,
                     .asks = asks,
                     .curves = curves},
          .column_count = static_cast<std::int32_t>(std::ssize(columns) / column_stride),
          .copies = copies,
          .node_of_rank = node_of_rank,
          .name_hashes = name_hashes,
          .masks = masks,
          .chunk_domains = chunk_domains,
          .domain_weights = domain_weights,
          .kinds = kinds,
          .groups = groups,
          .subsets = subsets,
          .images = images,
          .terms = terms,
          .sources = sources,
          .charges = charges,
          .counted_in = counted_in,
          .counters = counters,
          .running = running,
          .pods = pods};
  job.layout = lay_out(job, log_entries, rows);
  return job;
}

}  // namespace berth::replay
