#include "host/reference/attempt.h"

#include "host/model/requests.h"
#include "host/reference/node_scores.h"

namespace berth::reference {

Attempt::Attempt(const World& world, const Pod& pod, const Profile& profile, const GangDomain* domain)
    : world_(world),
      pod_(pod),
      spec_(pod.spec()),
      profile_(profile),
      domain_(domain),
      requests_(total_requests(spec_, RequestUse::kFilter)),
      spread_(world, *pod.from, profile),
      affinity_(world, *pod.from, profile),
      volumes_(world, pod) {
  if (profile.runs(Plugin::kNodeAffinity, Point::kPreFilter)) named_ = spec_.node_affinity.named_nodes();
}

void Attempt::move(Host& copy, const Pod& other, int pods) {
  pods > 0 ? copy.add({&other}, *world_.cluster->storage) : copy.remove(other, *world_.cluster->storage);
  spread_.shift(copy, other, pods);
  affinity_.shift(copy, *other.from, pods);
  volumes_.shift(other, pods);
}

Objections Attempt::objections(const Host& host) {
  std::vector<const Pod*> nominees;
  std::ranges::copy_if(world_.nominees, std::back_inserter(nominees), [&](const Pod* each) {
    return each != &pod_ && each->nominated == host.node->name && each->from->priority >= pod_.from->priority;
  });
  if (!nominees.empty()) {
    Host copy = host;
    for (const Pod* each : nominees) move(copy, *each, 1);
    Objections with_nominees = first_objections(copy);
    for (const Pod* each : nominees) move(copy, *each, -1);
    if (!with_nominees.empty()) return with_nominees;
  }
  return first_objections(host);
}

Objections Attempt::first_objections(const Host& host) const {
  if (domain_ != nullptr && !has_all(host.node->labels, {{domain_->key, domain_->value}}))
    return {{Reason::kOutsideDomain}};
  if (named_ && std::ranges::count(*named_, host.node->name) == 0) return {{Reason::kNotNamed}};
  for (const Plugin plugin : profile_.at(Point::kFilter)) {
    if (Objections found = filter(plugin, host); !found.empty()) return found;
  }
  return {};
}

Objections Attempt::filter(Plugin plugin, const Host& host) const {
  const Node& node = *host.node;
  switch (plugin) {
    case Plugin::kNodeUnschedulable:
      return unless(!node.unschedulable || is_tolerated(kCordonTaint, spec_.tolerations), Reason::kCordoned);
    case Plugin::kTaintToleration:
      return unless(tolerates_hard_taints(node.taints, spec_.tolerations), Reason::kTainted);
    case Plugin::kNodeAffinity:
      if (!profile_.added_affinity.admits(node.name, node.labels)) return {{Reason::kEnforcedAffinity}};
      return unless(spec_.selects(node), Reason::kNodeAffinity);
    case Plugin::kNodePorts: return unless(!host.ports.conflicts_with(spec_.host_ports), Reason::kPorts);
    case Plugin::kNodeResourcesFit: return shortages(host);
    case Plugin::kVolumeRestrictions:
    case Plugin::kNodeVolumeLimits:
    case Plugin::kVolumeBinding:
    case Plugin::kVolumeZone: return spec_.volumes.empty() ? Objections{} : volumes_.filter(plugin, host);
    case Plugin::kPodTopologySpread: return objecting(spread_.filter(host));
    case Plugin::kInterPodAffinity: return objecting(affinity_.filter(host));
    // NodeName passes any pod in the queue, and pods with resource claims are not tried.
    default: return is_custom(plugin) ? run_custom_filter(plugin, profile_, pod_, HostView(host)) : Objections{};
  }
}

Objections Attempt::shortages(const Host& host) const {
  Objections found = unless(std::ssize(host.residents) < host.allocatable(names::kPods), Reason::kTooManyPods);
  for (const auto& [name, quantity] : requests_) {
    const std::int64_t amount = quantity.amount(name);
    const std::int64_t allocatable = host.allocatable(name);
    if (amount > 0 && amount > allocatable - host.requested.get(name) && is_tracked(name) && !profile_.ignores(name)) {
      found.push_back({Reason::kInsufficient, name, amount <= allocatable});
    }
  }
  return found;
}

ScoreTable Attempt::score(const Hosts& feasible) const {
  ScoreTable table;
  for (const Host* host : feasible) table.nodes.push_back(host->node->name);
  for (const Plugin plugin : profile_.at(Point::kScore)) {
    std::optional<Scores> scores = score(plugin, feasible);
    if (!scores) continue;
    for (std::int64_t& each : *scores) each *= profile_.weight(plugin);
    table.plugins.emplace_back(info(plugin).name, std::move(*scores));
  }
  return table;
}

std::optional<Scores> Attempt::score(Plugin plugin, const Hosts& feasible) const {
  switch (plugin) {
    case Plugin::kTaintToleration: return score_taints(feasible, spec_);
    case Plugin::kNodeAffinity: return score_node_affinity(feasible, spec_, profile_);
    case Plugin::kNodeResourcesFit: return score_fit(feasible, spec_, profile_);
    case Plugin::kPodTopologySpread: return spread_.score(feasible);
    case Plugin::kInterPodAffinity: return affinity_.score(feasible);
    case Plugin::kBalancedAllocation: return score_balance(feasible, spec_, profile_);
    case Plugin::kImageLocality: return score_images(feasible, spec_, world_);
    default: break;
  }
  if (!is_custom(plugin)) return std::nullopt;
  std::deque<HostView> hosts;
  std::vector<const NodeView*> views;
  for (const Host* host : feasible) views.push_back(&hosts.emplace_back(*host));
  return run_custom_score(plugin, profile_, pod_, views);
}

std::vector<Binding> Attempt::bindings_on(const Host& host) const {
  std::vector<Binding> chosen;
  if (profile_.runs(Plugin::kVolumeBinding, Point::kFilter)) volumes_.bind(host, chosen);
  return chosen;
}

}  // namespace berth::reference
