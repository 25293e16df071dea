#include <fmt/format.h>

#include "host/base/json.h"
#include "host/cli/backends.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_version(bool as_json) {
  constexpr std::string_view kKubernetes = "1.34.3";
  const std::string_view cpu = name_of(choose_instruction_set());
  const CudaStatus cuda = cuda_status();
  std::vector<std::string> all_rules;
  for (Rules each{Rules::kOldest}; each.minor <= Rules::kNewest; ++each.minor) all_rules.push_back(each.name());
  if (as_json) {
    const Json backends{{"cpu", {{"available", true}, {"detail", cpu}}},
                        {"cuda", {{"available", cuda.available}, {"detail", cuda.detail}}}};
    fmt::print(
        "{}\n",
        to_text(
            {{"version", BERTH_VERSION}, {"kubernetes", kKubernetes}, {"rules", all_rules}, {"backends", backends}}));
  } else {
    fmt::print("berth {}\nDecides as: kube-scheduler {}, or any from {} to {}\nCPU backend: {}\nCUDA backend: {}{}\n",
               BERTH_VERSION, kKubernetes, all_rules.front(), all_rules.back(), cpu,
               cuda.available ? "" : "unavailable: ", cuda.detail);
  }
  return kAllFit;
}

}  // namespace

void add_version(CommandLine& line) {
  line.app.add_flag_callback(
      "--version", [&] { line.invocation.verb = [] { return run_version(false); }; },
      "The same as the version command");
  line.add_verb("version", "Show the version, and which backends can run", "\n  berth version -o json",
                [&] { return run_version(line.offline.output == "json"); })
      .add_option("-o,--output", line.offline.output)
      ->check(CLI::IsMember({"table", "json"}));
}

}  // namespace berth
