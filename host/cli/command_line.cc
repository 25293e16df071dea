#include "host/cli/command_line.h"

#include <fmt/format.h>

#include "host/base/input_error.h"
#include "host/base/text.h"
#include "host/model/rules.h"

namespace berth {
namespace {

constexpr std::string_view kOfflineExits =
    "Exit status: 0 everything fits; 1 something does not fit, is blocked or cannot be modelled;\n"
    "2 bad usage or input; 3 the backend or the cluster failed.";

}  // namespace

std::string must_not_be_empty(const std::string& text) { return text.empty() ? "must not be empty" : ""; }

CLI::Validator at_least(std::int64_t least) {
  const auto check = [least](const std::string& text) {
    return parse_integer(text) >= least ? "" : fmt::format("must be a whole number of at least {}", least);
  };
  return {check, ""};
}

void CommandLine::parse(std::vector<std::string> words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (!words.empty() && !words.front().starts_with('-') &&
      app.get_subcommands([&](const CLI::App* verb) { return verb->check_name(words.front()); }).empty())
    throw InputError(fmt::format("unknown command \"{}\"; see berth --help", words.front()));
  try {
    std::ranges::reverse(words);  // As CLI11 takes them.
    app.parse(words);
  } catch (const CLI::Success& help) {
    app.exit(help);
    invocation.verb = [] { return kAllFit; };
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> verbs = app.get_subcommands();
    throw InputError(
        fmt::format("{}; see berth {}--help", error.what(), verbs.empty() ? "" : verbs.front()->get_name() + " "));
  }
  if (!invocation.verb) {
    fmt::print(stderr, "{}", app.help());
    invocation.verb = [] { return kBadInput; };
  }
}

CLI::App& CommandLine::add_verb(const char* name, const char* purpose, std::string_view examples,
                                std::function<ExitStatus()> run) {
  return *app.add_subcommand(name, purpose)
              ->footer(fmt::format("Examples:{}", examples))
              ->callback([this, run = std::move(run)] { invocation.verb = run; });
}

CLI::Option* add_list(CLI::App& verb, const char* name, std::vector<std::string>& values, const char* type,
                      const char* help) {
  return verb.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void CommandLine::add_solver_options(CLI::App& verb, SolverArguments& arguments, int most_configs) {
  constexpr int kMostThreads = 1024;
  add_list(verb, "--config", arguments.configs, "FILE", "A KubeSchedulerConfiguration")
      ->expected(1, most_configs)
      ->allow_extra_args(false);
  const auto check_rules = [](const std::string& name) {
    return Rules::parse(name) ? "" : fmt::format("must be one of 1.{} to 1.{}", Rules::kOldest, Rules::kNewest);
  };
  verb.add_option("--rules", arguments.rules, "The release of Kubernetes to decide as; by default, the cluster's own")
      ->type_name("1.NN")
      ->check(check_rules);
  verb.add_flag_function(
      "--admit-queues", [&arguments](std::int64_t votes) { arguments.admit_queues = votes > 0; },
      "Enforce the quotas of Kueue's queues. On unless =false, except in run");
  verb.add_flag("--backfill", arguments.backfill,
                "Promise a queue's blocked head its start, and admit only what cannot delay it");
  verb.add_option("--backend", arguments.backend, "auto takes a GPU only for many replays")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  verb.add_option("--threads", invocation.threads, "By default, one for each core")->check(CLI::Range(1, kMostThreads));
  verb.add_option("-v,--v", invocation.verbosity,
                  "1 logs progress, 2 details, 4 a running scheduler's filters and scores")
      ->check(at_least(0));
}

CLI::App& CommandLine::add_offline_verb(const char* name, const char* purpose, std::string_view examples,
                                        std::function<ExitStatus()> run, int most_configs) {
  CLI::App& verb = add_verb(name, purpose, fmt::format("{}\n\n{}", examples, kOfflineExits), std::move(run));
  add_list(verb, "-f,--filename", offline.paths, "PATH",
           "Manifests or dumps: a file, a folder, or - for standard input");
  verb.add_flag("-R,--recursive", offline.recursive, "Read folders recursively");
  verb.add_option("-n,--namespace", offline.name_space,
                  "The namespace of objects that name none; by default, the context's")
      ->type_name("NAME")
      ->check(must_not_be_empty);
  verb.add_option("--kubeconfig", offline.kubeconfig, "Also read this live cluster. Nothing is written to it")
      ->type_name("FILE");
  verb.add_option("--context", offline.context, "Also read the cluster of this kubeconfig context")->type_name("NAME");
  verb.add_flag("--call-extenders", offline.call_extenders, "Send pods and nodes to the extenders in --config");
  add_list(verb, "--enable-admission-plugins", offline.admission_plugins, "NAMES",
           "As the API server has it. ExtendedResourceToleration is the one that matters")
      ->delimiter(',');
  verb.add_flag("--warnings-as-errors", offline.warnings_are_errors, "A warning makes the exit status 1");
  verb.add_option("-o,--output", offline.output, "wide lists everything")
      ->check(CLI::IsMember({"table", "wide", "json", "html"}))
      ->capture_default_str();
  add_solver_options(verb, offline, most_configs);

  plan::WhatIf& what_if = offline.what_if;
  for (CLI::Option* each : {
           add_list(verb, "--cordon", what_if.cordon, "NODES", "They take no new pods"),
           add_list(verb, "--remove-nodes", what_if.remove_nodes, "NODES", "They are gone, and their pods displaced"),
           add_list(verb, "--taint", what_if.taint, "NODES:KEY[=VALUE]:EFFECT", "NoExecute also displaces pods"),
           add_list(verb, "--add-nodes", what_if.add_nodes, "LIKE_NODE=COUNT",
                    "Copies of a node, or of the one in a file, with its DaemonSets' pods"),
           verb.add_flag("--repack", what_if.repack,
                         "Running pods that have a controller, other than a DaemonSet, are pending"),
           add_list(verb, "--weight", offline.weights, "PLUGIN=N",
                    "That score has this weight in every profile; 0 turns it off"),
           verb.add_option("--shuffle", offline.shuffle, "Workloads of equal priority arrive in another order")
               ->type_name("SEED")
               ->check(at_least(0)),
           add_list(verb, "--scale", offline.scales, "KIND/NAME=COUNT", "A workload has so many replicas"),
       }) {
    each->group("What if (NODES is a name, or a label selector)");
  }
  return verb;
}

}  // namespace berth
