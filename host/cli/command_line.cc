#include "host/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "host/cli/verbs.h"
#include "host/model/input_error.h"
#include "host/model/profile.h"
#include "host/model/text.h"

namespace berth {
namespace {

constexpr int kMostThreads = 1024;

constexpr const char* kPlaceFooter = R"(Examples:
  # Will this application fit on my cluster?
  berth place --kubeconfig ~/.kube/config -f app.yaml

  # The same for a dump and a chart, under a bin-packing profile, as JSON
  helm template shop ./chart | berth place -f cluster.json -f - -n shop --config bin-packing.yaml -o json

Exit status: 0 everything fits; 1 something does not fit, is gated or cannot be modelled;
2 bad usage or input; 3 the backend or the cluster failed.)";

constexpr const char* kRunFooter = R"(Examples:
  # Schedule the pods that have "schedulerName: berth"
  berth run --kubeconfig ~/.kube/config

  # See how berth's decisions compare with the cluster's own scheduler's
  berth run --dry-run

It runs until SIGTERM or SIGINT. Exit status: 0 it was stopped; 2 bad usage; 3 it failed.)";

struct CommonArguments {
  int threads = tbb::this_task_arena::max_concurrency();
  int verbosity = 0;
};

std::string must_not_be_empty(const std::string& text) { return text.empty() ? "must not be empty" : ""; }

void add_solver_options(CLI::App& verb, SolverArguments& arguments, CommonArguments& common) {
  verb.add_option("--config", arguments.config, "A KubeSchedulerConfiguration")->type_name("FILE");
  verb.add_option("--backend", arguments.backend, "auto falls back to the CPU")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  verb.add_option("--threads", common.threads, "By default, one for each core")->check(CLI::Range(1, kMostThreads));
  verb.add_option("-v,--v", common.verbosity, "1 logs progress, 2 details, 4 a running scheduler's filters and scores")
      ->check(CLI::NonNegativeNumber.description(""));
}

CLI::App* add_run(CLI::App& app, RunArguments& arguments, CommonArguments& common) {
  CLI::App* verb = app.add_subcommand("run", "Schedule a live cluster's pods");
  verb->add_option("--kubeconfig", arguments.kubeconfig, "By default as kubectl does, or the pod's service account")
      ->type_name("FILE");
  verb->add_option("--context", arguments.context, "The kubeconfig's context to use")->type_name("NAME");
  verb->add_option("--scheduler-name", arguments.scheduler_name,
                   "The name of a lone profile; by default its own, or berth")
      ->type_name("NAME")
      ->check(must_not_be_empty);
  verb->add_flag_function(
      "--leader-elect", [&arguments](std::int64_t votes) { arguments.leader_elect = votes > 0; },
      "Schedule only while holding a Lease. On unless =false");
  verb->add_flag("--dry-run", arguments.dry_run, "Write nothing; compare with the scheduler that places the pods");
  verb->add_flag("--call-extenders", arguments.call_extenders, "Call the extenders in --config even in a dry run");
  verb->add_option("--metrics-address", arguments.metrics_address,
                   "Where /healthz, /readyz and /metrics are served; 0 for nowhere")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  verb->add_option("--max-writes", arguments.most_writes, "Requests in flight to the API server")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  verb->add_option("--gang-timeout", arguments.gang_timeout_seconds,
                   "Seconds until a gang that is stuck half bound is released; 0 for never")
      ->check(CLI::NonNegativeNumber.description(""))
      ->capture_default_str();
  add_solver_options(*verb, arguments, common);
  verb->footer(kRunFooter);
  return verb;
}

CLI::App* add_place(CLI::App& app, PlaceArguments& arguments, CommonArguments& common) {
  CLI::App* verb = app.add_subcommand("place", "Say where each pending pod goes, or why it cannot");
  verb->add_option("-f,--filename", arguments.paths, "Manifests or dumps: a file, a folder, or - for standard input")
      ->type_name("PATH")
      ->allow_extra_args(false);
  verb->add_flag("-R,--recursive", arguments.recursive, "Read folders recursively");
  verb->add_option("-n,--namespace", arguments.name_space, "The namespace of objects that name none")
      ->type_name("NAME")
      ->capture_default_str()
      ->check(must_not_be_empty);
  verb->add_option("--kubeconfig", arguments.kubeconfig, "Also read this live cluster. Nothing is written to it")
      ->type_name("FILE");
  verb->add_option("--context", arguments.context, "Also read the cluster of this kubeconfig context")
      ->type_name("NAME");
  verb->add_flag("--call-extenders", arguments.call_extenders, "Send pods and nodes to the extenders in --config");
  verb->add_option("-o,--output", arguments.output, "wide lists every pod")
      ->check(CLI::IsMember({"table", "wide", "json"}))
      ->capture_default_str();
  verb->add_flag("--scores", arguments.scores, "Show each plugin's scores (slow on a large cluster)");
  add_solver_options(*verb, arguments, common);
  verb->footer(kPlaceFooter);
  return verb;
}

void log_errors(const std::string& lines) {
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) spdlog::error("{}", printable(line));
}

ExitStatus run(int argc, char** argv) {
  CLI::App app("berth makes kube-scheduler's decisions, over every node, for whole batches of pods.", "berth");
  app.require_subcommand(0, 1);
  CommonArguments common;
  PlaceArguments place_arguments;
  const CLI::App* place = add_place(app, place_arguments, common);
  RunArguments run_arguments;
  const CLI::App* live = add_run(app, run_arguments, common);
  std::string version_output = "table";
  CLI::App* version = app.add_subcommand("version", "Show the version, and which backends can run");
  version->add_option("-o,--output", version_output)->check(CLI::IsMember({"table", "json"}));
  bool wants_version = false;
  app.add_flag("--version", wants_version, "The same as the version command");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return kAllFit;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see berth {}--help", error.what(),
                                 place->parsed()  ? "place "
                                 : live->parsed() ? "run "
                                                  : ""));
  }
  if (wants_version || version->parsed()) return run_version(version_output == "json");
  if (!place->parsed() && !live->parsed()) {
    fmt::print(stderr, "{}", app.help());
    return kBadInput;
  }
  using Level = spdlog::level::level_enum;
  constexpr std::array kLevels{Level::warn, Level::info, Level::debug, Level::debug, Level::trace};
  spdlog::set_level(kLevels[std::clamp(common.verbosity, live->parsed() ? 1 : 0, 4)]);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, common.threads);
  if (live->parsed()) return run_scheduler(run_arguments);
  return tbb::task_arena(common.threads).execute([&] { return run_place(place_arguments); });
}

}  // namespace

int run_verb(int argc, char** argv, const std::vector<plugin::Definition>& plugins) {
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_mt("berth"));
    spdlog::set_pattern("%l: %v");
    std::ranges::for_each(plugins, register_plugin);
    const ExitStatus status = run(argc, argv);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the result");
    return status;
  } catch (const InputError& error) {
    log_errors(error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    log_errors(error.what());
    return kFailed;
  }
}

}  // namespace berth
