#include "host/reference/evaluator.h"

#include "host/model/requests.h"
#include "host/reference/node_scores.h"
#include "host/reference/pod_affinity.h"
#include "host/reference/spread.h"

namespace berth::reference {
namespace {

struct Objection {
  Reason reason;
  Symbol resource;
  bool resolvable = eviction_may_lift(reason);
};
using Objections = std::vector<Objection>;

Objections objecting(std::optional<Reason> reason) { return reason ? Objections{{*reason}} : Objections{}; }

Objections unless(bool passes, Reason reason) { return passes ? Objections{} : Objections{{reason}}; }

class Attempt {
 public:
  Attempt(const World& world, const PodTemplate& pod, const Profile& profile)
      : world_(world),
        pod_(pod),
        spec_(*pod.spec),
        profile_(profile),
        requests_(total_requests(spec_, RequestUse::kFilter)),
        spread_(world, pod, profile),
        affinity_(world, pod, profile) {
    if (profile.runs(Plugin::kNodeAffinity, Point::kPreFilter)) named_ = spec_.node_affinity.named_nodes();
  }

  Hosts find_feasible(Rejections& rejections) const {
    Hosts feasible;
    const auto is_lower = [this](const Resident& other) { return other.pod->priority < pod_.priority; };
    for (const Host& host : world_.hosts) {
      const Objections objections = first_objections(host);
      for (const Objection& each : objections) rejections.add(each.reason, 1, each.resource);
      if (objections.empty()) {
        feasible.push_back(&host);
      } else if (std::ranges::all_of(objections, &Objection::resolvable)) {
        ++rejections.resolvable;
        if (std::ranges::any_of(host.residents, is_lower)) ++rejections.with_victims;
      }
    }
    return feasible;
  }

  ScoreTable score(const Hosts& feasible) const {
    ScoreTable table;
    for (const Host* host : feasible) table.nodes.push_back(host->node->name);
    for (const Plugin plugin : profile_.at(Point::kScore)) {
      std::optional<Scores> scores = score(plugin, feasible);
      if (!scores) continue;
      for (std::int64_t& each : *scores) each *= profile_.weight(plugin);
      table.plugins.emplace_back(plugin, std::move(*scores));
    }
    return table;
  }

 private:
  Objections first_objections(const Host& host) const {
    if (named_ && std::ranges::count(*named_, host.node->name) == 0) return {{Reason::kNotNamed}};
    for (const Plugin plugin : profile_.at(Point::kFilter)) {
      if (Objections objections = filter(plugin, host); !objections.empty()) return objections;
    }
    return {};
  }

  Objections filter(Plugin plugin, const Host& host) const {
    const Node& node = *host.node;
    switch (plugin) {
      case Plugin::kNodeUnschedulable:
        return unless(!node.unschedulable || is_tolerated(kCordonTaint, spec_.tolerations), Reason::kCordoned);
      case Plugin::kTaintToleration:
        return unless(tolerates_hard_taints(node.taints, spec_.tolerations), Reason::kTainted);
      case Plugin::kNodeAffinity:
        if (!profile_.added_affinity.admits(node.name, node.labels)) return {{Reason::kEnforcedAffinity}};
        return unless(spec_.selects(node), Reason::kNodeAffinity);
      case Plugin::kNodePorts: return unless(has_free_ports(host), Reason::kPorts);
      case Plugin::kNodeResourcesFit: return shortages(host);
      case Plugin::kPodTopologySpread: return objecting(spread_.filter(host));
      case Plugin::kInterPodAffinity: return objecting(affinity_.filter(host));
      default: return {};  // NodeName passes any pod in the queue, and pods with volumes or claims are not tried.
    }
  }

  bool has_free_ports(const Host& host) const {
    for (const HostPort& wanted : spec_.host_ports) {
      for (const Resident& other : host.residents) {
        const auto conflicts = [&wanted](const HostPort& used) { return used.conflicts_with(wanted); };
        if (std::ranges::any_of(other.pod->spec->host_ports, conflicts)) return false;
      }
    }
    return true;
  }

  Objections shortages(const Host& host) const {
    Objections found = unless(std::ssize(host.residents) < host.allocatable(names::kPods), Reason::kTooManyPods);
    for (const auto& [name, quantity] : requests_) {
      const std::int64_t amount = quantity.amount(name);
      const std::int64_t allocatable = host.allocatable(name);
      if (amount > 0 && amount > allocatable - host.requested.get(name) && is_tracked(name) &&
          !profile_.ignores(name)) {
        found.push_back({Reason::kInsufficient, name, amount <= allocatable});
      }
    }
    return found;
  }

  std::optional<Scores> score(Plugin plugin, const Hosts& feasible) const {
    switch (plugin) {
      case Plugin::kTaintToleration: return score_taints(feasible, spec_);
      case Plugin::kNodeAffinity: return score_node_affinity(feasible, spec_, profile_);
      case Plugin::kNodeResourcesFit: return score_fit(feasible, spec_, profile_);
      case Plugin::kPodTopologySpread: return spread_.score(feasible);
      case Plugin::kInterPodAffinity: return affinity_.score(feasible);
      case Plugin::kBalancedAllocation: return score_balance(feasible, spec_, profile_);
      case Plugin::kImageLocality: return score_images(feasible, spec_, world_);
      default: return std::nullopt;
    }
  }

  const World& world_;
  const PodTemplate& pod_;
  const PodSpec& spec_;
  const Profile& profile_;
  ResourceList requests_;
  std::optional<std::vector<Symbol>> named_;
  Spread spread_;
  PodAffinity affinity_;
};

/// The nodes are in name order, so the first of equals wins.
const Host& winner(const Hosts& feasible, const ScoreTable& table, const Profile& profile) {
  std::vector<std::pair<std::int64_t, std::int64_t>> merits;
  for (std::size_t index = 0; index < feasible.size(); ++index) {
    std::int64_t total = 0;
    for (const auto& [plugin, scores] : table.plugins) total += scores[index];
    merits.emplace_back(total,
                        profile.strategy == Strategy::kLeastAllocated ? -std::ssize(feasible[index]->residents) : 0);
  }
  return *feasible[std::ranges::max_element(merits) - merits.begin()];
}

}  // namespace

Evaluation schedule(World& world, const Pod& pod, const SchedulerConfig& config) {
  const Profile& profile = config.profile_of(pod.spec());
  Rejections rejections{static_cast<std::int32_t>(world.hosts.size())};
  if (FailurePtr failure = reason_not_to_try(pod, config, rejections.nodes)) return {{&pod, {}, std::move(failure)}};

  const Attempt attempt(world, *pod.from, profile);
  const Hosts feasible = attempt.find_feasible(rejections);
  if (feasible.empty()) return {{&pod, {}, describe(rejections, *pod.from, profile)}};

  Evaluation result{{&pod, feasible.front()->node->name}};
  if (feasible.size() > 1) {
    result.scores = attempt.score(feasible);
    result.decision.node = winner(feasible, *result.scores, profile).node->name;
  }
  world.add(pod, result.decision.node);
  return result;
}

}  // namespace berth::reference
