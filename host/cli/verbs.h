#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace berth {

enum ExitStatus : std::uint8_t { kAllFit = 0, kSomeDoNotFit = 1, kBadInput = 2, kFailed = 3 };

struct PlaceArguments {
  std::vector<std::string> paths;
  bool recursive = false;
  std::string name_space = "default";
  std::string config;
  std::string backend = "auto";
  std::string output = "table";
  bool scores = false;
  bool call_extenders = false;
};

ExitStatus run_place(const PlaceArguments& arguments);
ExitStatus run_version(bool as_json);

}  // namespace berth
