#include <fmt/format.h>

#include <filesystem>

#include "host/base/input_error.h"
#include "host/cli/offline.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_compare(const OfflineArguments& arguments) {
  if (arguments.configs.size() != 2) throw InputError("give --config twice; see berth compare --help");
  OfflineRun run("compare", arguments);
  std::array<plan::Packing, 2> packings;
  for (std::size_t side = 0; side < 2; ++side) {
    packings[side] = plan::assess_packing(run.cluster(), plan::play_queue(run.cluster(), run.engine(side)));
    run.panels.loads[side] = packings[side].loads;
    run.panels.titles[side] = std::filesystem::path(arguments.configs[side]).stem();
  }
  if (run.panels.titles[0] == run.panels.titles[1]) std::ranges::copy(arguments.configs, run.panels.titles.begin());
  return run.finish(answer_comparison(packings, run.panels.titles));
}

}  // namespace

void add_compare(CommandLine& line) {
  line.add_offline_verb(
      "compare", "Place the pending pods under two configurations, and say how they differ", R"(
  berth compare --config default.yaml --config bin-packing.yaml -f cluster.json -f app.yaml)",
      [&] { return run_compare(line.offline); }, 2);
}

}  // namespace berth
