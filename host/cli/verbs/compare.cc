#include <fmt/format.h>

#include <filesystem>

#include "host/cli/interrupt.h"
#include "host/cli/offline.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

/// Two configurations and nothing else are shown side by side.
ExitStatus finish_pair(OfflineRun& run, const plan::VariantSpace& space, const plan::Replays& replays) {
  Cluster& cluster = run.cluster();
  plan::apply(space.at(0).what_if, cluster);
  std::array<plan::Packing, 2> packings;
  for (std::size_t side = 0; side < 2; ++side) {
    plan::VariantFlags variant = space.at(side);
    variant.what_if = {};
    packings[side] =
        plan::assess_packing(cluster, plan::play_variant(variant, run.configs()[side], cluster, run.engine()));
    run.panels.loads[side] = packings[side].loads;
    run.panels.titles[side] = std::filesystem::path(variant.configs.front()).stem();
  }
  if (run.panels.titles[0] == run.panels.titles[1])
    run.panels.titles = {space.at(0).configs.front(), space.at(1).configs.front()};
  Answer answer = answer_comparison(packings, run.panels.titles);
  answer.json = [&, own = answer.json] {
    Json json = own();
    json.update(answer_variants(space, replays, packings[1].played).json());
    return json;
  };
  return run.finish(answer);
}

ExitStatus run_compare(OfflineArguments& arguments, std::int64_t shuffles) {
  arguments.has_variants = true;
  // A bad range is refused before the input is read.
  plan::VariantSpace space({arguments.configs, arguments.weights, arguments.what_if}, shuffles);
  OfflineRun run("compare", arguments);
  space = {run.variant_flags(), shuffles};
  Backend& kernel = run.replay_backend(space.size());
  const plan::Engine engine = run.engine();
  const plan::Replays replays = plan::replay_all(space, {run.cluster(), run.configs(), engine, kernel},
                                                 catch_interrupt(), ProgressBar("Comparing").callback());
  const std::size_t finished = std::ranges::count_if(replays.all, &plan::Replay::is_finished);
  if (finished < space.size()) run.warn(fmt::format("interrupted after {} of {} variants", finished, space.size()));
  if (space.configs() == 2 && space.size() == 2 && finished == 2) return finish_pair(run, space, replays);

  const std::size_t best = replays.settings.empty() ? 0 : replays.settings.front().first_variant;
  const plan::PlayResult played =
      plan::play_variant(space.at(best), run.configs()[space.config_of(best)], run.cluster(), engine);
  return run.finish(answer_variants(space, replays, played));
}

}  // namespace

void add_compare(CommandLine& line) {
  auto& shuffles = line.keep<std::int64_t>();
  CLI::App& verb = line.add_offline_verb(
      "compare", "Replay the queue under many configurations, weights, nodes and orders", R"(
  berth compare --config default.yaml --config bin-packing.yaml -f cluster.json -f app.yaml

  # --weight and --add-nodes take ranges, A..B or A..B:STEP. Every combination is replayed
  berth compare --add-nodes gpu-1=0..8 --weight NodeResourcesFit=1..5:2 --shuffles 100 -f cluster.json -f app.yaml

  # How would the pods that run now be packed?
  berth compare --repack --config default.yaml --config bin-packing.yaml -f cluster.json)",
      [&] { return run_compare(line.offline, shuffles); }, plan::kMaxVariants);
  verb.add_option("--shuffles", shuffles, "Try each variant in the orders of --shuffle 1 to N")
      ->type_name("N")
      ->check(at_least(1))
      ->excludes("--shuffle");
}

}  // namespace berth
