#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>

#include "cpu_fallback/cpu_backend.h"
#include "host/base/input_error.h"
#include "host/base/symbol_lease.h"
#include "host/base/text.h"
#include "host/cli/backends.h"
#include "host/cli/probe_server.h"
#include "host/cli/verbs/verbs.h"
#include "host/config/config.h"
#include "host/extender/http_extenders.h"
#include "host/kube/kubeconfig.h"
#include "host/kube/reactor.h"
#include "host/live/replica.h"
#include "host/manifest/load.h"

namespace berth {
namespace {

struct RunArguments : SolverArguments {
  std::optional<std::string> scheduler_name;
  std::optional<bool> leader_elect;
  bool dry_run = false;
  std::string metrics_address = "127.0.0.1:10251";
  int most_writes = 64;
  int gang_timeout_seconds = 120;
  std::string queue_config;
  bool preempt_admitted = false;
};

SchedulerConfig configure(const RunArguments& arguments) {
  const Symbol name(arguments.scheduler_name.value_or("berth"));
  SchedulerConfig config = arguments.configs.empty() ? SchedulerConfig{} : load_config(arguments.configs.front(), name);
  if (config.profiles.size() == 1 && (arguments.configs.empty() || arguments.scheduler_name)) {
    config.profiles.front().scheduler_name = name;
  } else if (arguments.scheduler_name && !config.find_profile(name)) {
    throw InputError(fmt::format("--scheduler-name: {} has several profiles, and none is named {}",
                                 arguments.configs.front(), name.text()));
  }
  if (!config.extenders.empty() && (!arguments.dry_run || arguments.call_extenders)) {
    config.extender_calls = make_http_extenders(config.extenders, false,
                                                [](const std::string& text) { spdlog::warn("{}", printable(text)); });
  }

  LiveSettings& live = config.live;
  live.elects_leader = arguments.leader_elect.value_or(live.elects_leader);
  if (!arguments.kubeconfig.empty()) live.kubeconfig = arguments.kubeconfig;
  if (live.lease.name_space.empty()) live.lease.name_space = "kube-system";
  if (live.lease.name.empty()) {
    // In kube-scheduler's place, berth takes turns with any that is still running.
    live.lease.name = config.find_profile(names::kDefaultScheduler) ? "kube-scheduler"
                                                                    : config.profiles.front().scheduler_name.text();
  }
  return config;
}

live::QueueOptions queue_options(const RunArguments& arguments) {
  live::QueueOptions options{arguments.admit_queues.value_or(false), arguments.backfill};
  if (!options.admits && (options.backfill || !arguments.queue_config.empty()))
    throw InputError(fmt::format("{} needs --admit-queues", options.backfill ? "--backfill" : "--queue-config"));
  if (options.admits && arguments.dry_run) throw InputError("--admit-queues cannot be part of a dry run");
  if (!arguments.queue_config.empty()) options.settings = load_queue_settings(arguments.queue_config);
  options.spares_admitted = !options.admits && !arguments.preempt_admitted && !arguments.dry_run;
  return options;
}

/// Two processes on one host must not take each other's Lease for their own.
std::string new_identity() {
  std::array<char, 100> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}_{:08x}", host.data(), std::random_device{}());
}

/// Threads that start later block them too, so only sigwait() sees them.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int each : {SIGTERM, SIGINT, SIGPIPE}) sigaddset(&signals, each);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  sigdelset(&signals, SIGPIPE);
  return signals;
}

void run_until_signalled(std::span<kube::Reactor> reactors, live::Replica& replica, const sigset_t& signals) {
  const auto stop_all = [reactors] { std::ranges::for_each(reactors, &kube::Reactor::stop); };
  std::vector<std::future<void>> threads;
  for (kube::Reactor& reactor : reactors) {
    threads.push_back(std::async(std::launch::async, [&reactor, stop_all] {
      try {
        reactor.run();
      } catch (...) {
        stop_all();
        kill(getpid(), SIGTERM);
        throw;
      }
    }));
  }
  int received = 0;
  sigwait(&signals, &received);
  spdlog::info("stopping");
  replica.stop(stop_all);
  for (std::future<void>& thread : threads) thread.get();
}

ExitStatus run_scheduler(const RunArguments& arguments) {
  const sigset_t signals = block_stop_signals();
  SchedulerConfig config = configure(arguments);
  live::SchedulerOptions options{new_identity(), arguments.most_writes,
                                 std::chrono::seconds(arguments.gang_timeout_seconds)};
  options.queues = queue_options(arguments);
  if (const std::optional<Rules> rules = Rules::parse(arguments.rules)) {
    config.set_rules(*rules);
  } else {
    options.adopt_rules = [&](Rules own) { config.set_rules(own); };
  }
  const kube::Connection connection = kube::find_cluster(config.live.kubeconfig, arguments.context);
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);

  live::Metrics metrics;
  const std::unique_ptr<Backend> backend = choose_lasting_backend(arguments.backend, [&] { metrics.backend_failed(); });
  live::Decider decider(config, *backend, host_kernels(choose_instruction_set()));
  std::vector<std::string> names;
  for (const Profile& profile : config.profiles) names.push_back(printable(profile.scheduler_name.text()));
  spdlog::info("berth {} {} {} at {}, on the {} backend", BERTH_VERSION,
               arguments.dry_run ? "only watches, as" : "schedules for", fmt::join(names, ", "),
               printable(connection.server.public_url()), backend->name());

  if (!options.adopt_rules) spdlog::info("using the rules of Kubernetes {}", config.rules().name());
  live::DryRun::Print print;
  if (arguments.dry_run) {
    print = [](const std::string& line) {
      // Nobody is reading any more.
      if (std::puts(line.c_str()) < 0 || std::fflush(stdout) != 0) kill(getpid(), SIGTERM);
    };
  }
  start_reclaiming_symbols();
  std::array reactors{kube::Reactor(connection), kube::Reactor(connection), kube::Reactor(connection)};
  live::Replica replica({reactors[0], reactors[1], reactors[2]}, config, options, decider, metrics, print);
  std::optional<ProbeServer> probes;
  if (arguments.metrics_address != "0") {
    probes.emplace(arguments.metrics_address,
                   ProbeServer::Answers{[&] { return replica.is_alive(std::chrono::steady_clock::now()); },
                                        [&] { return replica.is_ready(std::chrono::steady_clock::now()); },
                                        [&] { return metrics.text(); }});
  }
  run_until_signalled(reactors, replica, signals);
  return kAllFit;
}

}  // namespace

void add_run(CommandLine& line) {
  auto& live = line.keep<RunArguments>();
  CLI::App& verb = line.add_verb("run", "Schedule a live cluster's pods", R"(
  # Schedule the pods that have "schedulerName: berth"
  berth run --kubeconfig ~/.kube/config

  # Also enforce Kueue's quotas, in a cluster that has only its CRDs
  berth run --admit-queues --backfill

  # See how berth's decisions compare with the cluster's own scheduler's
  berth run --dry-run

It runs until SIGTERM or SIGINT. Exit status: 0 it was stopped; 2 bad usage; 3 it failed.)",
                                 [&] { return run_scheduler(live); });
  verb.preparse_callback([&](std::size_t /*words*/) { line.invocation.verbosity = 1; });
  verb.add_option("--kubeconfig", live.kubeconfig, "By default as kubectl does, or the pod's service account")
      ->type_name("FILE");
  verb.add_option("--context", live.context, "The kubeconfig's context to use")->type_name("NAME");
  verb.add_option("--scheduler-name", live.scheduler_name, "The name of a lone profile; by default its own, or berth")
      ->type_name("NAME")
      ->check(must_not_be_empty);
  verb.add_flag_function(
      "--leader-elect", [&](std::int64_t votes) { live.leader_elect = votes > 0; },
      "Schedule only while holding a Lease. On unless =false");
  verb.add_flag("--dry-run", live.dry_run, "Write nothing; compare with the scheduler that places the pods");
  verb.add_flag("--call-extenders", live.call_extenders, "Call the extenders in --config even in a dry run");
  verb.add_option("--metrics-address", live.metrics_address,
                  "Where /healthz, /readyz and /metrics are served; 0 for nowhere")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  verb.add_option("--max-writes", live.most_writes, "Requests in flight to the API server")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  verb.add_option("--gang-timeout", live.gang_timeout_seconds,
                  "Seconds until a gang that is stuck half bound is released; 0 for never")
      ->check(at_least(0))
      ->capture_default_str();
  verb.add_option("--queue-config", live.queue_config, "Kueue's Configuration, which switches fair sharing on")
      ->type_name("FILE");
  verb.add_flag("--preempt-admitted", live.preempt_admitted,
                "Preempt the pods that Kueue has admitted like any others");
  line.add_solver_options(verb, live, 1);
}

}  // namespace berth
