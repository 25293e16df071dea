#pragma once

#include "host/report/answer.h"

namespace berth {

/// The best few nodes.
Section score_section(const Decision& decision, const ScoreTable& table, bool every_node);
std::vector<std::int64_t> totals_of(const ScoreTable& table);

}  // namespace berth
