#include "tests/simulation/auditor.h"

#include <fmt/format.h>

namespace berth::simulation {

Task Auditor::watch_write(const Process& sender, const kube::Request& request) {
  if (request.path.find("/leases") != std::string::npos) return {};
  if (api_.lease_holder != sender.identity()) faults.push_back("a standby wrote to " + request.path);
  return [this, pods = sender.has_seen(kPodsPath), nodes = sender.has_seen(kNodesPath), now = api_.version()] {
    std::tie(pods_seen_, nodes_seen_, sent_at_) = std::tie(pods, nodes, now);
  };
}

template <class Counts>
bool Auditor::fits(const FakePod& pod, const std::string& node, const Counts& counts) const {
  int cpus = pod.cpus;
  for (const auto& [name, other] : api_.pods) {
    if (other.node != node || !counts(other)) continue;
    if (pod.keeps_apart && other.keeps_apart) return false;
    cpus += other.cpus;
  }
  return cpus <= api_.nodes.at(node).rbegin()->second.cpus;
}

void Auditor::check_bind(const FakePod& pod, const std::string& node) {
  if (!fits(pod, node, [&](const FakePod& other) { return !other.is_foreign || other.created <= pods_seen_; })) {
    faults.push_back(fmt::format("{} overfills {}, or breaks an anti-affinity there", pod.name, node));
  }
  const auto& states = api_.nodes.at(node);
  auto seen = states.upper_bound(nodes_seen_);
  if (seen != states.begin()) --seen;
  if (std::none_of(seen, states.upper_bound(sent_at_), [](const auto& state) { return state.second.is_open(); })) {
    faults.push_back(fmt::format("{} was sent to {}, which berth had seen closed", pod.name, node));
  }
}

void Auditor::check_eviction(const FakePod& pod) {
  if (!pod.is_victim) faults.push_back(pod.name + " was deleted without a condition");
  if (pod.priority == kTopPriority && pod.gang.empty()) faults.push_back(pod.name + " was evicted for no higher pod");
}

void Auditor::check_progress(const Process& replica, Time now) {
  const std::string work = unfinished_work();
  if (api_.lease_holder != replica.identity() || work.empty() || std::exchange(idle_with_, work) != work)
    idle_since_ = now;
  const Duration idle = now - idle_since_.value_or(now);
  if (idle > 45s) faults.push_back("the leader neither makes progress nor steps down, although " + work);
  if (idle > 42s && replica.is_ready()) faults.emplace_back("a silent leader is ready");
}

std::string Auditor::unfinished_work() const {
  std::map<std::string, int> bound_members;
  for (const auto& entry : api_.pods) {
    const FakePod& pod = entry.second;
    if (pod.terminating) return pod.name + " is terminating";
    if (!pod.gang.empty() && !pod.node.empty() && api_.nodes.at(pod.node).rbegin()->second.exists)
      ++bound_members[pod.gang];
    if (!pod.node.empty()) continue;
    if (pod.reason != "Unschedulable") return pod.name + " has neither a node nor a reason";
    if (!pod.gang.empty()) continue;
    for (const auto& [node, states] : api_.nodes) {
      if (states.rbegin()->second.is_open() &&
          fits(pod, node, [&](const FakePod& other) { return other.priority >= pod.priority; })) {
        return fmt::format("{} waits, but there is room, or a victim, on {}", pod.name, node);
      }
    }
  }
  for (const auto& [gang, members] : bound_members) {
    if (members < kGangSize) return gang + " is partial";
  }
  return "";
}

}  // namespace berth::simulation
