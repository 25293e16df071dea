// Two replicas of the live scheduler, in simulated time, under seeded churn and faults.
#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "tests/simulation/auditor.h"

namespace berth::simulation {
namespace {

constexpr int kNodes = 5;

class Scenario {
 public:
  explicit Scenario(std::uint64_t seed) : timeline_(seed) {
    config_.live.lease.name = config_.live.lease.name_space = "berth";
    network_.on_write = [this](const Process& sender, const kube::Request& request) {
      ++tally[request.body.find("was withdrawn") != std::string::npos ? "withdrawals" : "writes"];
      return auditor_.watch_write(sender, request);
    };
    api_.on_bind = [this](const FakePod& pod, const std::string& node) {
      ++tally[pod.gang.empty() ? "binds" : "binds of gangs"];
      auditor_.check_bind(pod, node);
    };
    api_.on_evict = [this](const FakePod& pod) {
      ++tally[pod.gang.empty() ? "preemptions" : "releases of gangs"];
      auditor_.check_eviction(pod);
      timeline_.at(timeline_.now() + timeline_.up_to(5s), [this, pod] { finish_terminating(pod); });
    };
  }

  /// Gives what went wrong.
  std::vector<std::string> run() {
    for (int node = 0; node < kNodes; ++node) api_.put(fmt::format("n{}", node), {3 + node % 3});
    for (std::unique_ptr<Process>& each : replicas_) start(each);
    network_.fault_percent = timeline_.one_of({0, 3, 10, 25});
    for (int step = 0; step < 60; ++step) {
      timeline_.chance(8) ? strike() : churn();
      timeline_.run_for(timeline_.up_to(timeline_.chance(50) ? Duration(50ms) : 2s));
    }

    // For less time than a waiting pod is parked, so that a missed wake-up shows.
    network_.fault_percent = 0;
    int calm_checks = 0;
    for (int check = 0; check < 27 && calm_checks < 2; ++check) {
      timeline_.run_for(10s);
      calm_checks = auditor_.unfinished_work().empty() ? calm_checks + 1 : 0;
    }
    if (timeline_.chance(20)) cut_the_leader_off();
    if (const std::string work = auditor_.unfinished_work(); !work.empty()) auditor_.faults.push_back(work);
    return auditor_.faults;
  }

  std::map<std::string, int> tally;

 private:
  void start(std::unique_ptr<Process>& replica) {
    replica.reset();
    replica = std::make_unique<Process>(network_, config_,
                                        live::SchedulerOptions{new_name("berth"), timeline_.one_of({1, 4, 64}), 20s});
  }

  /// It keeps its way to the Lease, and a pod comes that fits.
  void cut_the_leader_off() {
    timeline_.run_for(60s);
    Process& leader = *replicas_[replicas_[0]->identity() == api_.lease_holder ? 0 : 1];
    leader.cut_off(timeline_.one_of({Process::Loss::kReads, Process::Loss::kWrites}), 1h);
    ++tally["leaders cut off"];
    api_.put("n1", {9});
    timeline_.run_for(1s);
    api_.put({new_name("pod"), 1, kTopPriority});
    for (int second = 0; second < 120; ++second) {
      auditor_.check_progress(leader, timeline_.now());
      timeline_.run_for(1s);
    }
  }

  std::string new_name(std::string_view prefix) { return fmt::format("{}{}", prefix, ++names_); }

  FakePod new_pod(std::string name) {
    return {std::move(name), 1 + timeline_.below(3), timeline_.one_of({0, 0, 10, kTopPriority}), timeline_.chance(25)};
  }

  /// As the kubelet and the gang's controller would.
  void finish_terminating(const FakePod& pod) {
    if (!api_.pods.contains(pod.name) || api_.pods[pod.name].created != pod.created) return;
    api_.erase_pod(pod.name);
    if (!pod.gang.empty()) api_.put({new_name("member"), pod.cpus, pod.priority, false, pod.gang});
  }

  void churn() {
    const int kind = timeline_.below(100);
    const std::string node(timeline_.numbered("n", kNodes).text());
    if (kind < 35) {
      for (int count = timeline_.below(3); count >= 0; --count) api_.put(new_pod(new_name("pod")));
    } else if (kind < 40) {
      const std::string gang = new_name("gang");
      api_.put_gang(gang, kGangSize);
      // Some are half bound already, as a crash leaves them.
      const bool has_begun = timeline_.chance(30);
      api_.put({new_name("member"), 2, kTopPriority, false, gang, has_begun ? node : "", has_begun});
      for (int count = 1; count < kGangSize; ++count) api_.put({new_name("member"), 2, kTopPriority, false, gang});
    } else if (kind < 46) {
      api_.put({new_name("foreign"), 1 + timeline_.below(2), 0, false, "", node, true});
    } else if (kind < 60) {
      FakeNode changed{api_.nodes[node].rbegin()->second.cpus, timeline_.chance(15), timeline_.chance(15)};
      // A gang that loses a node after it has started is not the scheduler's to mend.
      changed.exists = node != "n0" || timeline_.chance(50);
      if (!changed.exists)
        timeline_.at(timeline_.now() + 30s, [this, node, cpus = changed.cpus] { api_.put(node, {cpus}); });
      api_.put(node, changed);
    } else if (!api_.pods.empty()) {
      const FakePod pod = std::next(api_.pods.begin(), timeline_.below(static_cast<int>(api_.pods.size())))->second;
      if (kind < 68) return api_.put(pod);  // A new version, as when someone annotates it.
      if (!pod.gang.empty()) return;
      api_.erase_pod(pod.name);
      if (kind < 76) api_.put(new_pod(pod.name));
    }
  }

  void strike() {
    std::unique_ptr<Process>& replica = replicas_[timeline_.below(2)];
    switch (timeline_.below(5)) {
      case 0: return start(replica);
      case 1: return replica->freeze(timeline_.up_to(25s));
      case 2: network_.down_until = timeline_.now() + timeline_.up_to(20s); return;
      case 3: network_.flooded_until = timeline_.now() + timeline_.up_to(8s); return;
      default:
        replica->terminate([this, &replica, identity = replica->identity()] {
          timeline_.at(timeline_.now(), [this, &replica, identity] {
            if (replica->identity() == identity) start(replica);
          });
        });
    }
  }

  Timeline timeline_;
  FakeApi api_;
  Network network_{timeline_, api_};
  Auditor auditor_{api_};
  SchedulerConfig config_;
  int names_ = 0;
  std::array<std::unique_ptr<Process>, 2> replicas_;
};

class Simulation : public testing::TestWithParam<int> {};

TEST_P(Simulation, NothingIsOverfilledLostOrLeftPartial) {
  constexpr int kSeeds = 500;
  spdlog::set_level(spdlog::level::off);
  std::map<std::string, int> tally;
  for (int trial = 0; trial < kSeeds; ++trial) {
    const std::uint64_t seed = test::seed_for(GetParam(), trial);
    Scenario scenario(seed);
    SCOPED_TRACE(seed);
    EXPECT_NO_THROW(EXPECT_THAT(scenario.run(), testing::IsEmpty()));
    for (const auto& [what, count] : scenario.tally) tally[what] += count;
  }
  for (const char* what :
       {"binds", "binds of gangs", "preemptions", "releases of gangs", "withdrawals", "leaders cut off"}) {
    EXPECT_GT(tally[what], 0) << "no run had any " << what;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Simulation, testing::Range(0, 4));

}  // namespace
}  // namespace berth::simulation
