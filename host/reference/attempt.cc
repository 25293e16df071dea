#include "host/reference/attempt.h"

#include "host/base/check.h"
#include "host/model/requests.h"
#include "host/reference/node_scores.h"
#include "host/rules/messages.h"

namespace berth::reference {

Attempt::Attempt(const Snapshot& snapshot, const Pod& pod, const Profile& profile, const GangDomain* domain)
    : snapshot_(snapshot),
      pod_(pod),
      spec_(pod.spec()),
      profile_(profile),
      domain_(domain),
      requests_(total_requests(spec_, RequestUse::kFilter)),
      spread_(snapshot, *pod.pod_template, profile),
      affinity_(snapshot, *pod.pod_template, profile),
      volumes_(snapshot, pod) {
  if (profile.runs(Plugin::kNodeAffinity, Point::kPreFilter)) named_ = spec_.node_affinity.named_nodes();
  if (!spec_.claims.empty() && profile.runs(Plugin::kDynamicResources, Point::kFilter))
    claims_.emplace(pod, profile, snapshot.claims, static_cast<std::int32_t>(snapshot.node_infos.size()));
}

void Attempt::move(NodeInfo& copy, const Pod& other, int pods) {
  pods > 0 ? copy.add({&other}, *snapshot_.cluster->storage) : copy.remove(other, *snapshot_.cluster->storage);
  spread_.shift(copy, other, pods);
  affinity_.shift(copy, *other.pod_template, pods);
  volumes_.shift(other, pods);
}

Objections Attempt::objections(const NodeInfo& node_info) {
  std::vector<const Pod*> nominees;
  std::ranges::copy_if(snapshot_.nominees, std::back_inserter(nominees), [&](const Pod* each) {
    return each != &pod_ && each->nominated == node_info.node->name &&
           each->pod_template->priority >= pod_.pod_template->priority;
  });
  if (!nominees.empty()) {
    NodeInfo copy = node_info;
    for (const Pod* each : nominees) move(copy, *each, 1);
    Objections with_nominees = first_objections(copy);
    for (const Pod* each : nominees) move(copy, *each, -1);
    if (!with_nominees.empty()) return with_nominees;
  }
  return first_objections(node_info);
}

Objections Attempt::first_objections(const NodeInfo& node_info) const {
  if (domain_ != nullptr && !has_all(node_info.node->labels, {{domain_->key, domain_->value}}))
    return {{Reason::kOutsideDomain}};
  if (named_ && std::ranges::count(*named_, node_info.node->name) == 0) return {{Reason::kNotNamed}};
  for (const Plugin plugin : profile_.at(Point::kFilter)) {
    if (Objections found = filter(plugin, node_info); !found.empty()) return found;
  }
  return {};
}

Objections Attempt::filter(Plugin plugin, const NodeInfo& node_info) const {
  const Node& node = *node_info.node;
  switch (plugin) {
    case Plugin::kNodeUnschedulable:
      return unless(!node.unschedulable || is_tolerated(kCordonTaint, spec_.tolerations), Reason::kCordoned);
    case Plugin::kTaintToleration: {
      const Taint* taint = first_untolerated(node, spec_);
      return taint != nullptr ? Objections{taint_objection(*taint, profile_.rules())} : Objections{};
    }
    case Plugin::kNodeAffinity:
      if (!profile_.added_affinity.admits(node.name, node.labels)) return {{Reason::kEnforcedAffinity}};
      return unless(spec_.selects(node), Reason::kNodeAffinity);
    case Plugin::kNodePorts: return unless(!node_info.ports.conflicts_with(spec_.host_ports), Reason::kPorts);
    case Plugin::kNodeResourcesFit: return shortages(node_info);
    case Plugin::kVolumeRestrictions:
    case Plugin::kNodeVolumeLimits:
    case Plugin::kVolumeBinding:
    case Plugin::kVolumeZone: return spec_.volumes.empty() ? Objections{} : volumes_.filter(plugin, node_info);
    case Plugin::kPodTopologySpread: return objecting(spread_.filter(node_info));
    case Plugin::kInterPodAffinity: return objecting(affinity_.filter(node_info));
    case Plugin::kDynamicResources: return claims_ ? claims_->filter(node, claims_->search(node)) : Objections{};
    case Plugin::kNodeDeclaredFeatures: return unless(spec_.finds_its_features(node), Reason::kMissingFeatures);
    case Plugin::kNodeName: return {};  // A pod in the queue has no node.
    case Plugin::kSchedulingGates:
    case Plugin::kPrioritySort:
    case Plugin::kDefaultPreemption:
    case Plugin::kBalancedAllocation:
    case Plugin::kImageLocality:
    case Plugin::kDefaultBinder: break;
  }
  BERTH_CHECK(is_custom(plugin));
  return run_custom_filter(plugin, profile_, pod_, NodeInfoView(node_info));
}

Objections Attempt::shortages(const NodeInfo& node_info) const {
  Objections found =
      unless(std::ssize(node_info.residents) < node_info.allocatable(names::kPods), Reason::kTooManyPods);
  for (const auto& [name, quantity] : requests_) {
    const std::int64_t amount = quantity.amount(name);
    const std::int64_t allocatable = node_info.allocatable(name);
    if (amount > 0 && amount > allocatable - node_info.requested.get(name) && is_tracked(name) &&
        !profile_.ignores(name)) {
      found.push_back({Reason::kInsufficient, name,
                       amount <= allocatable || !profile_.rules().has(Since::kPreemptionSkipsSmallNodes)});
    }
  }
  return found;
}

ScoreTable Attempt::score(const NodeInfos& feasible) const {
  ScoreTable table;
  for (const NodeInfo* node_info : feasible) table.nodes.push_back(node_info->node->name);
  for (const Plugin plugin : profile_.at(Point::kScore)) {
    std::optional<Scores> scores = score(plugin, feasible);
    if (!scores) continue;
    for (std::int64_t& each : *scores) each *= profile_.weight(plugin);
    table.plugins.emplace_back(info(plugin).name, std::move(*scores));
  }
  return table;
}

std::optional<Scores> Attempt::score_storage(const NodeInfos& feasible) const {
  if (!profile_.rules().has(Since::kStorageCapacityIsScored) || !profile_.runs(Plugin::kVolumeBinding, Point::kFilter))
    return std::nullopt;
  Scores scores;
  for (const NodeInfo* node_info : feasible) {
    std::vector<VolumeClaimBinding> chosen;
    volumes_.bind(*node_info, chosen);
    scores.push_back(score_storage_capacity(chosen));
  }
  return scores;
}

std::optional<Scores> Attempt::score_devices(const NodeInfos& feasible) const {
  if (!claims_) return std::nullopt;
  Scores scores;
  for (const NodeInfo* each : feasible) scores.push_back(claims_->raw_score(*each->node, claims_->search(*each->node)));
  normalise_device_scores(scores);
  return scores;
}

std::optional<Scores> Attempt::score(Plugin plugin, const NodeInfos& feasible) const {
  switch (plugin) {
    case Plugin::kTaintToleration: return score_taints(feasible, spec_);
    case Plugin::kNodeAffinity: return score_node_affinity(feasible, spec_, profile_);
    case Plugin::kNodeResourcesFit: return score_fit(feasible, spec_, profile_);
    case Plugin::kPodTopologySpread: return spread_.score(feasible);
    case Plugin::kInterPodAffinity: return affinity_.score(feasible);
    case Plugin::kBalancedAllocation: return score_balance(feasible, spec_, profile_);
    case Plugin::kImageLocality: return score_images(feasible, spec_, snapshot_);
    case Plugin::kVolumeBinding: return score_storage(feasible);
    case Plugin::kDynamicResources: return score_devices(feasible);
    default: break;
  }
  BERTH_CHECK(is_custom(plugin));
  std::deque<NodeInfoView> node_infos;
  std::vector<const NodeView*> views;
  for (const NodeInfo* node_info : feasible) views.push_back(&node_infos.emplace_back(*node_info));
  return run_custom_score(plugin, profile_, pod_, views);
}

}  // namespace berth::reference
