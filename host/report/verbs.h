// Each verb's result as an answer, which refers to it.
#pragma once

#include "host/plan/capacity.h"
#include "host/plan/compare.h"
#include "host/plan/drain.h"
#include "host/plan/explain/explain.h"
#include "host/plan/growth.h"
#include "host/plan/sizing.h"
#include "host/plan/sweep.h"
#include "host/report/answer.h"

namespace berth {

Answer answer_placements(const plan::PlayResult& played, std::size_t nodes, bool only_new);
Answer answer_explanation(const plan::Explanation& explanation);
Answer answer_drain(const plan::DrainPlan& plan);
Answer answer_headroom(const plan::Headroom& headroom, std::span<const Pod> sample, const Cluster& cluster);
Answer answer_growth(const plan::Growth& growth);
/// `worst` is the first scenario's play.
Answer answer_sweep(std::span<const plan::Scenario> scenarios, std::string_view label, const plan::PlayResult& worst);
/// `best` is the play of the first setting's first variant.
Answer answer_variants(const plan::VariantSpace& space, const plan::Replays& replays, const plan::PlayResult& best);
Answer answer_sizing(const plan::Sizing& sizing, const plan::PlayResult& best);
Answer answer_comparison(const std::array<plan::Packing, 2>& packings, const std::array<std::string, 2>& names);

}  // namespace berth
