#include "host/cli/offline.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/cli/backends.h"
#include "host/cli/progress_bar.h"
#include "host/config/config.h"
#include "host/control/device_claims.h"
#include "host/extender/http_extenders.h"
#include "host/kube/kubeconfig.h"
#include "host/live/read_cluster.h"
#include "host/plan/input_gaps.h"

namespace berth {
namespace {

std::vector<SchedulerConfig> read_configs(const OfflineArguments& arguments) {
  std::vector<SchedulerConfig> configs;
  for (const std::string& path : arguments.configs) {
    SchedulerConfig& config = configs.emplace_back(load_config(path));
    if (!arguments.call_extenders || config.extenders.empty()) continue;
    // The plain evaluator asks every question again.
    config.extender_calls = make_http_extenders(config.extenders, arguments.runs_evaluator,
                                                [](const std::string& text) { spdlog::warn("{}", printable(text)); });
  }
  if (configs.empty()) configs.emplace_back();
  for (SchedulerConfig& config : configs) {
    if (!arguments.has_variants) plan::apply_weights(arguments.weights, config);
  }
  return configs;
}

std::optional<kube::Connection> connection_for(const OfflineArguments& arguments) {
  if (arguments.kubeconfig.empty() && arguments.context.empty()) return std::nullopt;
  return kube::find_cluster(arguments.kubeconfig, arguments.context);
}

Loaded read_input(std::string_view verb, const OfflineArguments& arguments, std::span<const SchedulerConfig> configs,
                  const std::optional<kube::Connection>& connection, std::string_view name_space,
                  const std::string& sample_path) {
  ProgressBar bar("Reading");
  LoadOptions options{
      .paths = arguments.paths,
      .recursive = arguments.recursive,
      .default_namespace = std::string(name_space),
      .keep = what_to_keep(std::ranges::max(configs, {}, what_to_keep)),
      .on_progress = bar.callback(),
      .scales = arguments.scales,
      .sample_path = sample_path,
      .tolerates_extended_resources = std::ranges::count(arguments.admission_plugins, "ExtendedResourceToleration") > 0,
      .admits_queues = arguments.admit_queues.value_or(true),
      .backfill = arguments.backfill,
      .rules = Rules::parse(arguments.rules)};
  if (connection) {
    options.read_first = [&] { return live::read_cluster(*connection, options.keep); };
  } else if (arguments.paths.empty()) {
    throw InputError(fmt::format("--filename or --kubeconfig is required; see berth {} --help", verb));
  }
  return load_cluster(options);
}

bool wants_colour() { return isatty(STDOUT_FILENO) != 0 && from_environment("NO_COLOR").empty(); }

}  // namespace

OfflineRun::OfflineRun(std::string_view verb, const OfflineArguments& arguments, const std::string& sample_path)
    : arguments_(arguments),
      provenance_{verb},
      configs_(read_configs(arguments)),
      connection_(connection_for(arguments)),
      loaded_(keep_until_exit(read_input(verb, arguments, configs_, connection_, name_space(), sample_path))) {
  for (SchedulerConfig& config : configs_) config.set_rules(loaded_.rules);
  provenance_.rules = loaded_.rules.name();
  for (const std::string& warning : loaded_.warnings) warn(warning);
  for (const std::string& name : arguments.admission_plugins) {
    if (name == "PodTolerationRestriction" || name == "LimitPodHardAntiAffinityTopology")
      warn(fmt::format("the admission plugin {} is not modelled", name));
  }
  for (const std::string& gap : plan::find_gaps(cluster())) warn(gap);
  if (draws_nodes()) panels.loads[0] = plan::measure_loads(cluster(), {});
  cluster().shuffle = arguments.shuffle;
  if (!arguments.has_variants) plan::apply(variant_flags().what_if, cluster());

  const double seconds = provenance_.seconds.emplace_back("load", stopwatch_.lap()).second;
  spdlog::info("read {} nodes and {} pods in {:.3f} s", cluster().nodes.size(), cluster().pods.size(), seconds);
}

std::string_view OfflineRun::name_space() const {
  if (!arguments_.name_space.empty()) return arguments_.name_space;
  return connection_ && !connection_->name_space.empty() ? std::string_view(connection_->name_space) : "default";
}

plan::VariantFlags OfflineRun::variant_flags(std::span<const std::string> more_models) const {
  plan::VariantFlags flags{arguments_.configs,
                           arguments_.weights,
                           arguments_.what_if,
                           arguments_.shuffle,
                           arguments_.scales,
                           arguments_.rules,
                           arguments_.admit_queues.value_or(true),
                           arguments_.backfill};
  std::vector<std::string> models(more_models.begin(), more_models.end());
  for (const std::string& each : flags.what_if.add_nodes) models.push_back(each.substr(0, each.rfind('=')));
  for (const std::string& path : models) {
    std::error_code not_a_file;
    if (std::ranges::count(loaded_.cluster.nodes, Symbol(path), &Node::name) > 0 ||
        !std::filesystem::is_regular_file(path, not_a_file))
      continue;
    const Cluster model = load_cluster({.paths = {path}, .keep = what_to_keep(configs_.front())}).cluster;
    const std::vector<NodePtr>& nodes = model.nodes;
    if (nodes.size() != 1) throw InputError(fmt::format("{}: must have one Node, but has {}", path, nodes.size()));
    flags.what_if.node_files.emplace(path, nodes.front());
    control::adopt_slices(model, loaded_.cluster);
  }
  return flags;
}

plan::Engine OfflineRun::engine(std::size_t config) {
  if (!backend_) {
    const bool is_one_solve = provenance_.verb != "drain" && provenance_.verb != "sweep" &&
                              provenance_.verb != "simulate" && provenance_.verb != "consolidate" &&
                              !arguments_.has_variants;
    // Beside replays, the solver works on many threads, and checks the kernel.
    backend_ = choose_backend(replay_backend_ ? "cpu" : arguments_.backend, is_one_solve ? &cluster() : nullptr);
  }
  return {configs_[config], *backend_, host_kernels(choose_instruction_set())};
}

Backend& OfflineRun::replay_backend(std::size_t variants) {
  const std::size_t pods =
      arguments_.what_if.repack ? cluster().pods.size() : std::ranges::count_if(cluster().pods, &Pod::is_pending);
  replay_backend_ = choose_replay_backend(arguments_.backend, variants, pods);
  return *replay_backend_;
}

void OfflineRun::warn(const std::string& text) {
  spdlog::warn("{}", provenance_.warnings.emplace_back(printable(text)));
}

void OfflineRun::warn_of_pending_pods(bool only_new) {
  const auto pending = std::ranges::count_if(cluster().pods, [&](const Pod& pod) {
    return pod.is_pending() && !pod.is_what_if && !(only_new && pod.predates_change);
  });
  if (pending > 0) warn(fmt::format("the answer leaves out the {} in the input", counted(pending, "pending pod")));
}

void OfflineRun::name_profiles(std::span<const Decision> decisions) {
  absl::flat_hash_set<Symbol> wanted;
  const PodSpec* last = nullptr;
  for (const Decision& decision : decisions) {
    if (std::exchange(last, &decision.pod->spec()) != &decision.pod->spec()) wanted.insert(last->scheduler_name);
  }
  for (std::size_t index = 0; index < configs_.size(); ++index) {
    const SchedulerConfig& config = configs_[index];
    const std::string_view first = config.profiles.front().scheduler_name.text();
    std::set<std::string_view> used;
    std::set<std::string_view> unknown;
    for (const Symbol name : wanted) (config.find_profile(name) ? used : unknown).insert(name.text());
    if (!unknown.empty())
      warn(fmt::format("no profile is named {}, so its pods use the first one, {}", fmt::join(unknown, " or "), first));
    if (!unknown.empty() || used.empty()) used.insert(first);
    for (const std::string_view name : used) {
      provenance_.profiles.push_back(
          fmt::format("{} ({})", name, arguments_.configs.empty() ? "built in" : arguments_.configs[index]));
    }
  }
}

ExitStatus OfflineRun::finish(const Answer& answer, const StageSeconds* stages) {
  auto& seconds = provenance_.seconds;
  const double solve = seconds.emplace_back("solve", stopwatch_.lap()).second;
  if (stages != nullptr) {
    seconds.insert(
        seconds.end(),
        {{"encode", solve - stages->match - stages->reserve}, {"match", stages->match}, {"reserve", stages->reserve}});
  }
  const std::span<const Decision> decisions = answer.played.placements;
  provenance_.backend = backend_->name();
  if (replay_backend_ && replay_backend_->has_worked()) provenance_.backend = replay_backend_->name();
  spdlog::info("decided in {:.3f} s on the {} backend", solve, provenance_.backend);
  name_profiles(decisions);
  const auto returning = std::ranges::count_if(
      decisions, [](const Decision& each) { return !each.failure && each.node == each.pod->displaced_from; });
  if (returning > 0)
    warn(fmt::format("the node that displaced {} is tolerated, and chosen again", counted(returning, "pod")));

  if (arguments_.output == "json") {
    write_json(answer, provenance_, stdout);
  } else if (draws_nodes()) {
    if (panels.loads[1].empty()) panels.loads[1] = plan::measure_loads(cluster(), answer.played);
    write_html(answer, provenance_, cluster(), panels, stdout);
  } else {
    write_text(answer, provenance_, {arguments_.output == "wide", wants_colour()}, stdout);
  }
  const bool fails_on_warnings = arguments_.warnings_are_errors && !provenance_.warnings.empty();
  if (fails_on_warnings)
    spdlog::error("{} received, and --warnings-as-errors is set", counted(provenance_.warnings.size(), "warning"));
  return answer.is_good && !fails_on_warnings ? kAllFit : kSomeDoNotFit;
}

}  // namespace berth
