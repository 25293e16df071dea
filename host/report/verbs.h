// Each verb's result as an answer, which refers to it.
#pragma once

#include "host/plan/capacity.h"
#include "host/plan/compare.h"
#include "host/plan/drain.h"
#include "host/plan/explain/explain.h"
#include "host/plan/sweep.h"
#include "host/report/answer.h"

namespace berth {

Answer answer_placements(std::span<const Decision> decisions, std::size_t nodes);
Answer answer_explanation(const plan::Explanation& explanation);
Answer answer_drain(const plan::DrainPlan& plan);
Answer answer_headroom(const plan::Headroom& headroom, std::span<const Pod> sample, const Cluster& cluster);
Answer answer_growth(const plan::Growth& growth, std::string_view like);
/// `worst` are the first scenario's decisions.
Answer answer_sweep(std::span<const plan::Scenario> scenarios, std::string_view label, std::span<const Decision> worst);
Answer answer_comparison(const std::array<plan::Packing, 2>& packings, const std::array<std::string, 2>& names);

}  // namespace berth
