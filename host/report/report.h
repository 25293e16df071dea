#pragma once

#include <cstdio>
#include <functional>
#include <span>

#include "host/model/decision.h"

namespace berth {

struct PlaceReport {
  std::string_view backend;
  std::vector<std::pair<std::string_view, double>> seconds;
  std::int32_t nodes = 0;
  std::span<const Decision> decisions;
  /// If set, it is called once for each decision, in order. Tables are too large to keep.
  std::function<std::optional<ScoreTable>(const Decision&)> scores_of;
};

void write_json(const PlaceReport& report, std::FILE* out);

/// A summary, then a line for each workload or, if `every_pod`, for each pod.
void write_table(const PlaceReport& report, bool every_pod, std::FILE* out);

}  // namespace berth
