// A CSV file of jobs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/model/submission.h"

namespace berth::simulate {

inline constexpr std::size_t kMostJobs = 10'000'000;
inline constexpr std::int32_t kMostPodsOfAJob = 1'000'000;

using berth::AbslHashValue;  // NOLINT(misc-unused-using-decls): it lets lookup by argument find the hash.

inline const Symbol kGpu{"nvidia.com/gpu"};

struct Size {
  std::int64_t millicores = 0;
  std::int64_t memory_bytes = 0;
  std::int64_t gpus = 0;

  auto operator<=>(const Size&) const = default;
  auto fields() const { return std::tie(millicores, memory_bytes, gpus); }
};

/// Times are in milliseconds.
struct TraceJob {
  std::string name;
  std::int64_t submitted = 0;
  std::int64_t duration = 0;
  std::int64_t limit = kNever;
  Size size;              ///< Of the whole job.
  std::int32_t pods = 0;  ///< 0 if the trace does not say.
  std::int32_t priority = 0;
  Symbol queue;
};

struct Trace {
  std::vector<TraceJob> jobs;
  std::vector<std::string> warnings;
};

/// `renames` are OURS=THEIRS. Dates become times since the earliest, and without a column for limits each job's is its
/// duration. Throws InputError.
Trace read_trace(const std::string& path, std::span<const std::string> renames);
/// Likewise for the text of a file of this name.
Trace parse_trace(std::string_view text, const std::string& name, std::span<const std::string> renames);

}  // namespace berth::simulate
