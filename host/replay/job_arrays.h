#pragma once

#include <vector>

#include "kernels/aligned.h"
#include "kernels/replay/job.h"

namespace berth::replay {

/// The arrays of a Job that are the same for all of its variants.
struct JobArrays {
  std::int32_t word_count = 0;
  std::int32_t copies = 0;
  std::int64_t column_stride = 0;
  AlignedVector<std::int64_t> columns;
  std::vector<Shape> shapes;
  std::vector<Ask> asks;
  std::vector<CurvePoint> curves;

  std::vector<NodeId> node_of_rank;
  std::vector<std::uint64_t> name_hashes;
  std::vector<Word> masks;
  std::vector<DomainId> chunk_domains;
  std::vector<double> domain_weights;

  std::vector<Kind> kinds;
  std::vector<Range> groups;
  std::vector<Subset> subsets;
  std::vector<Image> images;
  std::vector<Term> terms;
  std::vector<Source> sources;
  std::vector<ColumnCharge> charges;
  std::vector<std::int32_t> counted_in;
  std::vector<Counter> counters;
  std::vector<NodeId> running;
  std::vector<KindId> pods;

  std::int32_t log_entries = 0;

  /// With so many rows, unless they would take too much memory. It has no variants yet.
  Job job(std::int32_t rows) const;
};

}  // namespace berth::replay
