#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/plan/drain.h"
#include "host/plan/what_if.h"

namespace berth {

enum ExitStatus : std::uint8_t { kAllFit = 0, kSomeDoNotFit = 1, kBadInput = 2, kFailed = 3 };

/// What every verb that decides is told.
struct SolverArguments {
  std::vector<std::string> configs;  ///< At most one, except for compare.
  std::string backend = "auto";
  std::string kubeconfig;
  std::string context;
  bool call_extenders = false;
};

struct OfflineArguments : SolverArguments {
  std::vector<std::string> paths;
  bool recursive = false;
  std::string name_space = "default";
  std::string output = "table";
  plan::WhatIf what_if;
  std::vector<std::string> scales;
  bool runs_evaluator = false;  ///< For --scores, and for explain.
};

struct RunArguments : SolverArguments {
  std::optional<std::string> scheduler_name;
  std::optional<bool> leader_elect;
  bool dry_run = false;
  std::string metrics_address = "127.0.0.1:10251";
  int most_writes = 64;
  int gang_timeout_seconds = 120;
};

ExitStatus run_place(const OfflineArguments& arguments);
ExitStatus run_explain(const OfflineArguments& arguments, std::string_view pod);
ExitStatus run_drain(const OfflineArguments& arguments, const plan::DrainOptions& options);
ExitStatus run_capacity(const OfflineArguments& arguments, const std::string& sample_path,
                        const std::string& like_node);
ExitStatus run_sweep(const OfflineArguments& arguments, const std::string& by, const std::string& shard);
ExitStatus run_compare(const OfflineArguments& arguments);
ExitStatus run_scheduler(const RunArguments& arguments);
ExitStatus run_version(bool as_json);

}  // namespace berth
