#include "host/cli/flags.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "host/base/input_error.h"
#include "host/cli/completion.h"

namespace berth {
namespace {

constexpr std::string_view kOfflineExits =
    "Exit status: 0 everything fits; 1 something does not fit, is blocked or cannot be modelled;\n"
    "2 bad usage or input; 3 the backend or the cluster failed.";

std::string must_not_be_empty(const std::string& text) { return text.empty() ? "must not be empty" : ""; }

class Flags {
 public:
  Flags() {
    app_.require_subcommand(0, 1);
    app_.add_flag_callback(
        "--version", [this] { invocation_.verb = [] { return run_version(false); }; },
        "The same as the version command");
    add_place();
    add_explain();
    add_drain();
    add_capacity();
    add_sweep();
    add_compare();
    add_run();
    add_version();
    add_completion();
  }

  Invocation parse(std::vector<std::string> words) {
    if (!words.empty() && words.front() == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    if (!words.empty() && !words.front().starts_with('-') &&
        app_.get_subcommands([&](const CLI::App* verb) { return verb->check_name(words.front()); }).empty())
      throw InputError(fmt::format("unknown command \"{}\"; see berth --help", words.front()));
    try {
      std::ranges::reverse(words);  // As CLI11 takes them.
      app_.parse(words);
    } catch (const CLI::Success& help) {
      app_.exit(help);
      invocation_.verb = [] { return kAllFit; };
    } catch (const CLI::ParseError& error) {
      const std::vector<CLI::App*> verbs = app_.get_subcommands();
      throw InputError(
          fmt::format("{}; see berth {}--help", error.what(), verbs.empty() ? "" : verbs.front()->get_name() + " "));
    }
    if (!invocation_.verb) {
      fmt::print(stderr, "{}", app_.help());
      invocation_.verb = [] { return kBadInput; };
    }
    return invocation_;
  }

 private:
  CLI::App& add_verb(const char* name, const char* purpose, std::string_view examples,
                     std::function<ExitStatus()> run) {
    return *app_.add_subcommand(name, purpose)
                ->footer(fmt::format("Examples:{}", examples))
                ->callback([this, run = std::move(run)] { invocation_.verb = run; });
  }

  /// One value each time that it is given, so that it does not swallow positional arguments.
  static CLI::Option* add_list(CLI::App& verb, const char* name, std::vector<std::string>& values, const char* type,
                               const char* help) {
    return verb.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  }

  void add_solver_options(CLI::App& verb, SolverArguments& arguments, int most_configs) {
    constexpr int kMostThreads = 1024;
    add_list(verb, "--config", arguments.configs, "FILE", "A KubeSchedulerConfiguration")
        ->expected(1, most_configs)
        ->allow_extra_args(false);
    verb.add_option("--backend", arguments.backend, "auto falls back to the CPU")
        ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
        ->capture_default_str();
    verb.add_option("--threads", invocation_.threads, "By default, one for each core")
        ->check(CLI::Range(1, kMostThreads));
    verb.add_option("-v,--v", invocation_.verbosity,
                    "1 logs progress, 2 details, 4 a running scheduler's filters and scores")
        ->check(CLI::NonNegativeNumber.description(""));
  }

  CLI::App& add_offline_verb(const char* name, const char* purpose, std::string_view examples,
                             std::function<ExitStatus()> run, int most_configs = 1) {
    CLI::App& verb = add_verb(name, purpose, fmt::format("{}\n\n{}", examples, kOfflineExits), std::move(run));
    add_list(verb, "-f,--filename", offline_.paths, "PATH",
             "Manifests or dumps: a file, a folder, or - for standard input");
    verb.add_flag("-R,--recursive", offline_.recursive, "Read folders recursively");
    verb.add_option("-n,--namespace", offline_.name_space, "The namespace of objects that name none")
        ->type_name("NAME")
        ->capture_default_str()
        ->check(must_not_be_empty);
    verb.add_option("--kubeconfig", offline_.kubeconfig, "Also read this live cluster. Nothing is written to it")
        ->type_name("FILE");
    verb.add_option("--context", offline_.context, "Also read the cluster of this kubeconfig context")
        ->type_name("NAME");
    verb.add_flag("--call-extenders", offline_.call_extenders, "Send pods and nodes to the extenders in --config");
    verb.add_option("-o,--output", offline_.output, "wide lists everything")
        ->check(CLI::IsMember({"table", "wide", "json", "html"}))
        ->capture_default_str();
    add_solver_options(verb, offline_, most_configs);

    plan::WhatIf& what_if = offline_.what_if;
    for (CLI::Option* each : {
             add_list(verb, "--cordon", what_if.cordon, "NODES", "They take no new pods"),
             add_list(verb, "--remove-nodes", what_if.remove_nodes, "NODES", "They are gone, and their pods displaced"),
             add_list(verb, "--taint", what_if.taint, "NODES:KEY[=VALUE]:EFFECT", "NoExecute also displaces pods"),
             add_list(verb, "--add-nodes", what_if.add_nodes, "LIKE_NODE=COUNT",
                      "Copies of a node, with its DaemonSets' pods"),
             add_list(verb, "--scale", offline_.scales, "KIND/NAME=COUNT", "A workload has so many replicas"),
         }) {
      each->group("What if (NODES is a name, or a label selector with = in it)");
    }
    return verb;
  }

  void add_place() {
    add_offline_verb("place", "Say where each pending pod goes, or why it cannot", R"(
  # Will this application fit on my cluster?
  berth place --kubeconfig ~/.kube/config -f app.yaml

  # The same for a dump and a chart, as JSON
  helm template shop ./chart | berth place -f cluster.json -f - -n shop -o json

  # And with one zone down?
  berth place -f cluster.json -f app.yaml --remove-nodes topology.kubernetes.io/zone=zone-a)",
                     [this] { return run_place(offline_); })
        .add_flag("--scores", offline_.runs_evaluator, "Show each plugin's scores (slow on a large cluster)");
  }

  void add_explain() {
    const auto run = [this] {
      offline_.runs_evaluator = true;
      return run_explain(offline_, pod_);
    };
    add_offline_verb("explain", "Say why a pod is pending, or why its node wins", R"(
  berth explain shop/web-0 -f cluster.json

  # With a line for every node
  berth explain web-0 -n shop --context production -o wide)",
                     run)
        .add_option("pod", pod_, "NAMESPACE/NAME, or a name in --namespace")
        ->required();
  }

  void add_drain() {
    CLI::App& verb =
        add_offline_verb("drain", "Plan a kubectl drain: what moves where, and what blocks. It never acts", R"(
  berth drain worker-1 --ignore-daemonsets -f cluster.json

  # A whole pool
  berth drain -l pool=old --ignore-daemonsets --delete-emptydir-data --context production)",
                         [this] { return run_drain(offline_, drain_); });
    verb.add_option("nodes", drain_.nodes, "The nodes to drain");
    verb.add_option("-l,--selector", drain_.selector, "Drain the nodes with these labels")->type_name("SELECTOR");
    verb.add_option("--pod-selector", drain_.pod_selector, "Evict only the pods with these labels")
        ->type_name("SELECTOR");
    verb.add_flag("--force", drain_.force, "Also delete pods that have no controller");
    verb.add_flag("--ignore-daemonsets", drain_.ignore_daemon_sets, "Leave DaemonSets' pods where they are");
    verb.add_flag("--delete-emptydir-data", drain_.delete_empty_dir_data, "Also evict pods that have an emptyDir");
    verb.add_flag("--disable-eviction", drain_.disable_eviction, "Delete pods whatever their disruption budgets say");
  }

  void add_capacity() {
    CLI::App& verb = add_offline_verb("capacity", "Say how many more pods fit, or how many nodes to add", R"(
  # How many more of this pod, or of this mix of pods?
  berth capacity --pod worker.yaml -f cluster.json

  # How many more nodes like worker-1 does this application need?
  berth capacity --grow worker-1 -f cluster.json -f app.yaml)",
                                      [this] { return run_capacity(offline_, sample_path_, like_node_); });
    verb.add_option("--pod", sample_path_, "A pod, a workload, or several that count as one set")->type_name("FILE");
    verb.add_option("--grow", like_node_, "Add nodes like this one until the pending pods fit")->type_name("LIKE_NODE");
  }

  void add_sweep() {
    CLI::App& verb =
        add_offline_verb("sweep", "Lose each node, rack or zone in turn, and say which losses strand pods", R"(
  berth sweep --by topology.kubernetes.io/zone -f cluster.json

  # The first quarter of the single-node losses
  berth sweep --by kubernetes.io/hostname --shard 0/4 -f cluster.json -o json)",
                         [this] { return run_sweep(offline_, label_, shard_); });
    verb.add_option("--by", label_, "Nodes with one value of this label are lost together")
        ->type_name("LABEL")
        ->required();
    verb.add_option("--shard", shard_, "Only every Nth case, from case I, which counts from 0")->type_name("I/N");
  }

  void add_compare() {
    add_offline_verb(
        "compare", "Place the pending pods under two configurations, and say how they differ", R"(
  berth compare --config default.yaml --config bin-packing.yaml -f cluster.json -f app.yaml)",
        [this] { return run_compare(offline_); }, 2);
  }

  void add_run() {
    CLI::App& verb = add_verb("run", "Schedule a live cluster's pods", R"(
  # Schedule the pods that have "schedulerName: berth"
  berth run --kubeconfig ~/.kube/config

  # See how berth's decisions compare with the cluster's own scheduler's
  berth run --dry-run

It runs until SIGTERM or SIGINT. Exit status: 0 it was stopped; 2 bad usage; 3 it failed.)",
                              [this] { return run_scheduler(live_); });
    verb.preparse_callback([this](std::size_t /*words*/) { invocation_.verbosity = 1; });
    verb.add_option("--kubeconfig", live_.kubeconfig, "By default as kubectl does, or the pod's service account")
        ->type_name("FILE");
    verb.add_option("--context", live_.context, "The kubeconfig's context to use")->type_name("NAME");
    verb.add_option("--scheduler-name", live_.scheduler_name,
                    "The name of a lone profile; by default its own, or berth")
        ->type_name("NAME")
        ->check(must_not_be_empty);
    verb.add_flag_function(
        "--leader-elect", [this](std::int64_t votes) { live_.leader_elect = votes > 0; },
        "Schedule only while holding a Lease. On unless =false");
    verb.add_flag("--dry-run", live_.dry_run, "Write nothing; compare with the scheduler that places the pods");
    verb.add_flag("--call-extenders", live_.call_extenders, "Call the extenders in --config even in a dry run");
    verb.add_option("--metrics-address", live_.metrics_address,
                    "Where /healthz, /readyz and /metrics are served; 0 for nowhere")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    verb.add_option("--max-writes", live_.most_writes, "Requests in flight to the API server")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    verb.add_option("--gang-timeout", live_.gang_timeout_seconds,
                    "Seconds until a gang that is stuck half bound is released; 0 for never")
        ->check(CLI::NonNegativeNumber.description(""))
        ->capture_default_str();
    add_solver_options(verb, live_, 1);
  }

  void add_version() {
    add_verb("version", "Show the version, and which backends can run", "\n  berth version -o json",
             [this] { return run_version(offline_.output == "json"); })
        .add_option("-o,--output", offline_.output)
        ->check(CLI::IsMember({"table", "json"}));
  }

  void add_completion() {
    const auto run = [this] {
      fmt::print("{}", completion_script(shell_, app_));
      return kAllFit;
    };
    add_verb("completion", "Print a script that completes commands and flags", "\n  source <(berth completion bash)",
             run)
        .add_option("shell", shell_)
        ->check(CLI::IsMember({"bash", "zsh"}))
        ->required();
  }

  CLI::App app_{"berth makes kube-scheduler's decisions, over every node, for whole batches of pods.", "berth"};
  Invocation invocation_{.threads = tbb::this_task_arena::max_concurrency()};
  OfflineArguments offline_;
  RunArguments live_;
  plan::DrainOptions drain_;
  std::string pod_;
  std::string sample_path_;
  std::string like_node_;
  std::string label_;
  std::string shard_ = "0/1";
  std::string shell_;
};

}  // namespace

Invocation parse_flags(int argc, char** argv) {
  const auto flags = std::make_shared<Flags>();
  Invocation invocation = flags->parse({argv + std::min(argc, 1), argv + argc});
  // The verb reads its arguments from the flags.
  invocation.verb = [flags, verb = std::move(invocation.verb)] { return verb(); };
  return invocation;
}

}  // namespace berth
