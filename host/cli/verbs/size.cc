#include "host/cli/interrupt.h"
#include "host/cli/offline.h"
#include "host/cli/progress_bar.h"
#include "host/cli/verbs/verbs.h"

namespace berth {
namespace {

ExitStatus run_size(OfflineArguments& arguments, std::span<const std::string> words) {
  arguments.has_variants = true;
  std::vector<plan::Offer> offers;
  std::vector<std::string> models;
  for (const std::string& each : words) models.push_back(offers.emplace_back(plan::Offer::parse(each)).like);
  OfflineRun run("size", arguments);
  const plan::Engine engine = run.engine();
  const std::atomic<bool>& is_interrupted = catch_interrupt();
  const plan::Sizing sizing = plan::find_cheapest_fleet(offers, run.variant_flags(models),
                                                        {run.cluster(), run.configs(), engine, engine.backend},
                                                        is_interrupted, ProgressBar("Sizing").callback());
  if (is_interrupted) run.warn("interrupted, so this is only the best mix so far");
  const plan::PlayResult played = plan::play_variant(sizing.flags, run.configs().front(), run.cluster(), engine);
  return run.finish(answer_sizing(sizing, played));
}

}  // namespace

void add_size(CommandLine& line) {
  auto& offers = line.keep<std::vector<std::string>>();
  CLI::App& verb = line.add_offline_verb("size", "Find the cheapest nodes to add, so that everything fits", R"(
  berth size --offer worker-1=0.77 --offer gpu-1=12.29 --offer h100.yaml=55 -f cluster.json -f app.yaml)",
                                         [&] { return run_size(line.offline, offers); });
  add_list(verb, "--offer", offers, "NODE=PRICE",
           "A node of the input, or a file with one, and what another like it costs")
      ->required();
}

}  // namespace berth
