#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace berth {

enum ExitStatus : std::uint8_t { kAllFit = 0, kSomeDoNotFit = 1, kBadInput = 2, kFailed = 3 };

/// What every verb that decides is told.
struct SolverArguments {
  std::string config;
  std::string backend = "auto";
  std::string kubeconfig;
  std::string context;
  bool call_extenders = false;
};

struct PlaceArguments : SolverArguments {
  std::vector<std::string> paths;
  bool recursive = false;
  std::string name_space = "default";
  std::string output = "table";
  bool scores = false;
};

struct RunArguments : SolverArguments {
  std::optional<std::string> scheduler_name;
  std::optional<bool> leader_elect;
  bool dry_run = false;
  std::string metrics_address = "127.0.0.1:10251";
  int most_writes = 64;
  int gang_timeout_seconds = 120;
};

ExitStatus run_place(const PlaceArguments& arguments);
ExitStatus run_scheduler(const RunArguments& arguments);
ExitStatus run_version(bool as_json);

}  // namespace berth
