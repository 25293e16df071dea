#include "tests/support/random_cluster.h"

#include <fmt/format.h>

namespace berth::test {
namespace {

constexpr int kApps = 6;
constexpr int kNamespaces = 2;
const Symbol kApp{"app"};
const Symbol kTeam{"team"};
const Symbol kRack{"rack"};
const Symbol kDisk{"disk"};
const Symbol kGeneration{"generation"};
const Symbol kGpu{"example.com/gpu"};
const Symbol kSecondScheduler{"second"};

Quantity mebibytes(std::int64_t count) { return Quantity::from_units(count << 20); }

}  // namespace

RandomCluster::RandomCluster(std::uint64_t seed, int nodes)
    : Dice(seed), nodes_(nodes), pod_rule_percent_(one_of({0, 10, 30})), memory_scale_(chance(10) ? 1 << 15 : 1) {
  for (int count = 0; count < 10; ++count) templates_.push_back(pod_template());
}

Symbol RandomCluster::name_of_node(int number) { return Symbol(fmt::format("n{}", number)); }

Symbol RandomCluster::topology_key() { return one_of({names::kHostname, names::kZone, kRack}); }

NodePtr RandomCluster::node(int number) {
  Node node{.name = name_of_node(number), .unschedulable = chance(5)};
  if (chance(97)) node.labels[names::kHostname] = chance(98) ? node.name : node_name();
  if (chance(95)) node.labels[names::kZone] = numbered("z", 3);
  if (chance(90)) node.labels[kRack] = numbered("r", 1 + nodes_ / 5);
  if (chance(70)) node.labels[kDisk] = numbered("d", 2);
  if (chance(70)) node.labels[kGeneration] = numbered("", 5);
  for (const TaintEffect effect : {TaintEffect::kNoSchedule, TaintEffect::kNoExecute}) {
    if (chance(8)) node.taints.push_back({numbered("hard", 2), numbered("v", 2), effect});
  }
  for (const char* key : {"soft0", "soft1"}) {
    if (chance(15)) node.taints.push_back({Symbol(key), {}, TaintEffect::kPreferNoSchedule});
  }
  node.allocatable = {{names::kCpu, Quantity::from_units(one_of({2, 4, 4, 8}))},
                      {names::kMemory, mebibytes(std::int64_t{memory_scale_} * one_of({4096, 8192, 7777}))},
                      {names::kPods, Quantity::from_units(one_of({4, 12, 110}))}};
  if (chance(25)) node.allocatable[kGpu] = Quantity::from_units(one_of({1, 4}));
  if (chance(2)) node.allocatable.erase(names::kMemory);
  if (chance(30)) node.images.push_back({numbered("image:", 2), std::int64_t{one_of({10, 400, 3000})} << 20});
  return std::make_shared<const Node>(std::move(node));
}

ResourceList RandomCluster::requests() {
  ResourceList list;
  if (chance(90)) list[names::kCpu] = Quantity::from_thousandths(one_of({0, 100, 250, 500, 1000, 1 + below(2000)}));
  if (chance(90)) list[names::kMemory] = mebibytes(std::int64_t{memory_scale_} * one_of({64, 512, 1 + below(3000)}));
  if (chance(10)) list[kGpu] = Quantity::from_units(1);
  return list;
}

NodeSelectorTerm RandomCluster::node_term() {
  using enum Operator;
  NodeSelectorTerm term;
  do {
    term.on_labels.push_back(one_of<Requirement>({{names::kZone, kIn, {numbered("z", 3), numbered("z", 4)}},
                                                  {kDisk, one_of({kIn, kNotIn}), {numbered("d", 2)}},
                                                  {kDisk, one_of({kExists, kDoesNotExist})},
                                                  {kGeneration, one_of({kGt, kLt}), {numbered("", 5)}}}));
  } while (chance(25));
  if (chance(8)) term.on_name.push_back({Symbol("metadata.name"), one_of({kIn, kNotIn}), {node_name()}});
  return term;
}

LabelSelector RandomCluster::pod_selector(Symbol own_app) {
  if (chance(5)) return {};
  if (chance(10)) return {{{kApp, Operator::kNotIn, {numbered("a", kApps)}}}};
  return LabelSelector::of({{kApp, chance(60) ? own_app : numbered("a", kApps)}});
}

void RandomCluster::add_node_rules(PodSpec& spec) {
  if (chance(30)) spec.tolerations.push_back({numbered("hard", 2), numbered("v", 2)});
  if (chance(20)) spec.tolerations.push_back({numbered("soft", 2), {}, true});
  if (chance(8)) spec.tolerations.push_back({.any_value = true});
  if (chance(10)) spec.node_selector[kDisk] = numbered("d", 2);
  if (chance(4)) spec.node_selector[names::kHostname] = node_name();
  if (chance(25)) spec.node_affinity.required = {node_term()};
  if (spec.node_affinity.required && chance(40)) spec.node_affinity.required->push_back(node_term());
  while (chance(35)) spec.node_affinity.preferred.push_back({1 + below(100), node_term()});
}

void RandomCluster::add_pod_rules(PodSpec& spec, Symbol app) {
  if (chance(pod_rule_percent_ / 2)) {
    spec.host_ports.push_back(
        {chance(50) ? names::kAnyAddress : numbered("10.0.0.", 2), Protocol::kTcp, 80 + below(2)});
  }
  for (const Symbol key : {names::kZone, kRack, names::kHostname}) {
    if (!chance(pod_rule_percent_)) continue;
    const bool hard = chance(50);
    spec.spread.push_back({.topology_key = key,
                           .selector = pod_selector(app),
                           .max_skew = 1 + below(3),
                           .min_domains = hard && chance(15) ? 4 : 1,
                           .hard = hard,
                           .honors_affinity = chance(80),
                           .honors_taints = chance(30)});
  }
  while (chance(pod_rule_percent_)) {
    AffinityTerm term{.topology_key = topology_key(),
                      .selector = pod_selector(app),
                      .repels = chance(60),
                      .weight = chance(30) ? 0 : 1 + below(100)};
    if (chance(10)) term.namespaces = {numbered("ns", kNamespaces)};
    if (chance(15))
      term.namespace_selector = {{{kTeam, one_of({Operator::kIn, Operator::kNotIn}), {numbered("t", 2)}}}};
    spec.pod_affinity.push_back(std::move(term));
  }
}

TemplatePtr RandomCluster::pod_template() {
  const Symbol app = numbered("a", kApps);
  PodSpec spec{.containers = {{numbered("image:", 3), requests()}}};
  if (chance(10)) spec.containers.push_back({numbered("image:", 3), requests()});
  if (chance(10)) spec.init_containers.push_back({.requests = requests(), .is_sidecar = chance(50)});
  if (chance(5)) spec.overhead = {{names::kCpu, Quantity::from_thousandths(50)}};
  if (chance(5)) spec.pod_requests = {{names::kCpu, Quantity::from_units(1)}};
  if (chance(15)) spec.scheduler_name = kSecondScheduler;
  spec.gated = chance(1);
  add_node_rules(spec);
  add_pod_rules(spec, app);
  return std::make_shared<const PodTemplate>(
      PodTemplate{.name_space = numbered("ns", kNamespaces),
                  .labels = {{kApp, app}},
                  .owner = chance(50) ? Owner{OwnerKind::kReplicaSet, app} : Owner{},
                  .spec = std::make_shared<const PodSpec>(std::move(spec)),
                  .priority = chance(80) ? 0 : below(3) * 100,
                  .may_preempt = chance(90)});
}

Pod RandomCluster::running_pod() {
  return {.name = fmt::format("p{}", pods_named_++),
          .pod_template = chance(95) ? templates_[below(static_cast<int>(templates_.size()))] : pod_template(),
          .node = node_name(),
          .terminating = chance(4),
          .preempted = chance(50),
          .started = chance(80) ? below(20) : kNeverCreated};
}

std::vector<Pod> RandomCluster::pending_pods(int count) {
  std::vector<Pod> pods;
  std::vector<TemplatePtr> rolling{pod_template(), pod_template(), templates_.front()};
  const int singles_percent = one_of({0, 20, 90});
  while (std::ssize(pods) < count) {
    TemplatePtr& workload = rolling[below(3)];
    if (chance(4)) workload = pod_template();
    if (chance(4)) {
      // The same size under another name, which may take over the last one's row.
      PodTemplate renamed = *workload;
      renamed.labels[kApp] = numbered("a", kApps);
      renamed.owner = {OwnerKind::kReplicaSet, renamed.labels[kApp]};
      workload = std::make_shared<const PodTemplate>(std::move(renamed));
    }
    pods.push_back({fmt::format("p{}", pods_named_++), chance(singles_percent) ? pod_template() : workload});
  }
  return pods;
}

Namespace RandomCluster::name_space() { return {numbered("ns", kNamespaces), {{kTeam, numbered("t", 2)}}}; }

Service RandomCluster::service() {
  return {numbered("ns", kNamespaces), Symbol("web"), {{kApp, numbered("a", kApps)}}};
}

Cluster RandomCluster::cluster(int pending) {
  Cluster cluster{.pods = pending_pods(pending), .namespaces = {name_space()}};
  for (int number = 0; number < nodes_; ++number) cluster.nodes.push_back(node(number));
  for (int count = 0; count < 2 * nodes_; ++count) cluster.pods.push_back(running_pod());
  if (chance(50)) cluster.services.push_back(service());
  for (int number = 0; number < kApps; ++number) {
    const Symbol app(fmt::format("a{}", number));
    cluster.controllers.push_back(
        {numbered("ns", kNamespaces), {OwnerKind::kReplicaSet, app}, LabelSelector::of({{kApp, app}})});
  }
  return cluster;
}

Profile RandomCluster::profile() {
  using enum Strategy;
  Profile profile;
  profile.strategy = one_of({kLeastAllocated, kMostAllocated, kRequestedToCapacityRatio});
  profile.curve = {{0, 10 * below(11)}, {1 + below(90), 10 * below(11)}, {100, 10 * below(11)}};
  profile.scored_resources = {{names::kCpu, 1 + below(4)}, {names::kMemory, 1 + below(4)}};
  if (chance(30)) profile.scored_resources.push_back({kGpu, 1 + below(9)});
  if (chance(30)) profile.balanced_resources.push_back({kGpu});
  if (chance(15)) profile.ignored_resources = {kGpu};
  if (chance(15)) profile.added_affinity = {{{node_term(), node_term()}}, {{1 + below(100), node_term()}}};
  if (chance(25)) {
    profile.uses_system_spread = false;
    profile.default_spread = {{.topology_key = topology_key(), .hard = chance(50)}};
  }
  profile.hard_affinity_weight = below(3) * 20;
  profile.ignores_existing_preferences = chance(20);
  profile.set_rules({Rules::kNewest});  // So that its lists have every plugin.
  for (const Plugin plugin : std::vector(profile.at(Point::kScore))) {
    if (chance(40)) profile.set_weight(plugin, one_of({1, 5, 90, 5000}));
  }
  for (const Point point : {Point::kFilter, Point::kScore}) {
    std::vector<Plugin> plugins = profile.at(point);
    if (chance(30)) plugins.erase(plugins.begin() + below(static_cast<int>(plugins.size())));
    if (chance(30)) std::ranges::reverse(plugins);
    profile.set_plugins(point, std::move(plugins));
  }
  return profile;
}

SchedulerConfig RandomCluster::config() {
  SchedulerConfig config{{chance(50) ? Profile() : profile(), profile()}};
  config.profiles.back().scheduler_name = kSecondScheduler;
  config.set_rules({Rules::kOldest + below(Rules::kNewest - Rules::kOldest + 1)});
  return config;
}

}  // namespace berth::test
