#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/plan/what_if.h"

namespace berth {

enum ExitStatus : std::uint8_t { kAllFit = 0, kSomeDoNotFit = 1, kBadInput = 2, kFailed = 3 };

/// What every verb that decides is told.
struct SolverArguments {
  std::vector<std::string> configs;  ///< At most one, except for compare.
  std::string backend = "auto";
  std::string rules;  ///< Empty for the cluster's own.
  std::string kubeconfig;
  std::string context;
  bool call_extenders = false;
  std::optional<bool> admit_queues;
  bool backfill = false;
};

struct OfflineArguments : SolverArguments {
  std::vector<std::string> paths;
  bool recursive = false;
  std::string name_space;  ///< Empty without -n.
  std::string output = "table";
  plan::WhatIf what_if;
  std::vector<std::string> scales;
  std::vector<std::string> weights;
  std::uint64_t shuffle = 0;
  std::vector<std::string> admission_plugins;
  bool warnings_are_errors = false;
  bool has_variants = false;    ///< The verb applies the what-ifs and the weights itself, for each variant.
  bool runs_evaluator = false;  ///< For --scores, and for explain.
};

}  // namespace berth
