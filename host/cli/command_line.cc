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
  kubectl get no,ns,po,svc,deploy,rs,sts,ds,jobs,pc,pdb,limits,runtimeclass,pv,pvc,sc,csinode,csidriver,csistoragecapacity,volumeattachment -A -o json > cluster.json
  berth place -f cluster.json -f app.yaml

  # The same for a chart, under a bin-packing profile, as JSON
  helm template shop ./chart | berth place -f cluster.json -f - -n shop --config bin-packing.yaml -o json

Exit status: 0 everything fits; 1 something does not fit, is gated or cannot be modelled;
2 bad usage or input; 3 the backend failed.)";

struct CommonArguments {
  int threads = tbb::this_task_arena::max_concurrency();
  int verbosity = 0;
};

CLI::App* add_place(CLI::App& app, PlaceArguments& arguments, CommonArguments& common) {
  CLI::App* verb = app.add_subcommand("place", "Say where each pending pod goes, or why it cannot");
  verb->add_option("-f,--filename", arguments.paths, "Manifests or dumps: a file, a folder, or - for standard input")
      ->required()
      ->type_name("PATH")
      ->allow_extra_args(false);
  verb->add_flag("-R,--recursive", arguments.recursive, "Read folders recursively");
  verb->add_option("-n,--namespace", arguments.name_space, "The namespace of objects that name none")
      ->type_name("NAME")
      ->capture_default_str()
      ->check([](const std::string& name) { return name.empty() ? "must not be empty" : ""; });
  verb->add_option("--config", arguments.config, "A KubeSchedulerConfiguration")->type_name("FILE");
  verb->add_flag("--call-extenders", arguments.call_extenders, "Send pods and nodes to the extenders in --config");
  verb->add_option("-o,--output", arguments.output, "wide lists every pod")
      ->check(CLI::IsMember({"table", "wide", "json"}))
      ->capture_default_str();
  verb->add_flag("--scores", arguments.scores, "Show each plugin's scores (slow on a large cluster)");
  verb->add_option("--backend", arguments.backend, "auto falls back to the CPU")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  verb->add_option("--threads", common.threads, "By default, one for each core")->check(CLI::Range(1, kMostThreads));
  verb->add_option("-v,--v", common.verbosity, "1 logs progress, 2 details")
      ->check(CLI::NonNegativeNumber.description(""));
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
    throw InputError(fmt::format("{}; see berth {}--help", error.what(), place->parsed() ? "place " : ""));
  }
  if (wants_version || version->parsed()) return run_version(version_output == "json");
  if (!place->parsed()) {
    fmt::print(stderr, "{}", app.help());
    return kBadInput;
  }
  spdlog::set_level(common.verbosity == 0   ? spdlog::level::warn
                    : common.verbosity == 1 ? spdlog::level::info
                                            : spdlog::level::debug);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, common.threads);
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
