#include "host/plan/explain/remedies.h"

#include <fmt/format.h>

#include <set>

#include "host/control/new_nodes.h"
#include "host/model/requests.h"
#include "host/model/selector_syntax.h"
#include "host/plan/moves/make_room.h"
#include "host/plan/what_if.h"

namespace berth::plan {
namespace {

/// How much each kind of change asks of the user. A lower request ranks by the share that it gives up, so a
/// quarter less is as small as an uncordon.
constexpr double kUncordon = 0.25;
constexpr double kRaiseSkew = 0.3;
constexpr double kTolerate = 0.4;
constexpr double kSoften = 0.5;
constexpr double kDropRule = 0.6;
constexpr double kMoveOther = 0.7;
constexpr double kAddNode = 0.8;

struct Candidate {
  double size;
  std::string text;
  std::function<void(PodSpec&)> change_pod;
  std::function<void(Cluster&)> change_cluster;
  bool changes_replicas = false;  ///< Also those that have a node, whose own rules would still repel the pod.
  bool lowers_request = false;
};

bool is_replica(const Pod& other, const Pod& pod) {
  return pod.pod_template->owner.kind != OwnerKind::kNone && other.pod_template->owner == pod.pod_template->owner &&
         other.pod_template->name_space == pod.pod_template->name_space;
}

void give_template(Pod& pod, const std::function<void(PodSpec&)>& change) {
  PodSpec spec = pod.spec();
  if (change) change(spec);
  pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& from) {
    from.spec = std::make_shared<const PodSpec>(std::move(spec));
    from.may_preempt = false;
  });
}

void drop_node_rules_on(Symbol key, PodSpec& spec) {
  spec.node_selector.erase(key);
  if (!spec.node_affinity.required) return;
  bool matches_all = false;
  for (NodeSelectorTerm& term : *spec.node_affinity.required) {
    const auto dropped = std::erase_if(term.on_labels, [&](const Requirement& each) { return each.key == key; });
    matches_all |= dropped > 0 && term.on_labels.empty() && term.on_name.empty();
  }
  if (matches_all) spec.node_affinity.required.reset();
}

std::string describe_toleration(const Miss& miss, const PodSpec& spec) {
  const bool is_its_device =
      is_extended(miss.taint->key) && total_requests(spec, RequestUse::kFilter).contains(miss.taint->key);
  return "tolerate the " + miss.cause +
         (is_its_device ? " (if the API server does that for you, as on EKS and GKE, give "
                          "--enable-admission-plugins=ExtendedResourceToleration)"
                        : "");
}

std::optional<Candidate> change_to_pod(const Miss& miss, const Pod& pod) {
  using enum Reason;
  switch (miss.reason) {
    case kInsufficient:
      if (miss.amount == 0) return std::nullopt;
      return Candidate{miss.shortfall,
                       fmt::format("request at most {} of {}",
                                   Quantity::from_amount(miss.subject, miss.amount).to_string(), miss.subject.text()),
                       [&miss](PodSpec& spec) { lower_request(spec, miss.subject, miss.amount); },
                       {},
                       false,
                       true};
    case kTainted:
      return Candidate{kTolerate, describe_toleration(miss, pod.spec()), [&miss](PodSpec& spec) {
                         spec.tolerations.push_back({miss.taint->key, miss.taint->value, false, miss.taint->effect});
                       }};
    case kNodeAffinity:
      return Candidate{kDropRule, "drop the " + miss.cause,
                       [&miss](PodSpec& spec) { drop_node_rules_on(miss.subject, spec); }};
    case kPorts:
      return Candidate{kDropRule, "drop the pod's host ports", [](PodSpec& spec) { spec.host_ports.clear(); }};
    case kSpreadSkew:
      return Candidate{kRaiseSkew, fmt::format("raise maxSkew to {} for {}", miss.amount, miss.subject.text()),
                       [&miss](PodSpec& spec) {
                         for (SpreadConstraint& each : spec.spread) {
                           if (each.hard && each.topology_key == miss.subject)
                             each.max_skew = static_cast<std::int32_t>(miss.amount);
                         }
                       }};
    case kPodAffinity:
    case kPodAntiAffinity:
      if (miss.term == nullptr) return std::nullopt;
      return Candidate{kSoften,
                       fmt::format("make the {} preferred", miss.cause),
                       [&miss](PodSpec& spec) {
                         for (AffinityTerm& each : spec.pod_affinity) {
                           if (each == *miss.term) each.weight = 100;
                         }
                       },
                       {},
                       true};
    default: return std::nullopt;
  }
}

Candidate uncordon(Symbol name) {
  return {kUncordon, fmt::format("uncordon {}", name.text()), {}, [name](Cluster& cluster) {
            NodePtr& node = *std::ranges::find(cluster.nodes, name, &Node::name);
            Node open = *node;
            open.uncordon();
            node = std::make_shared<const Node>(std::move(open));
          }};
}

bool lacks_only_room(const NodeVerdict& node) {
  return std::ranges::all_of(node.misses, eviction_may_lift, &Miss::reason);
}

/// From the nearest node of each cause.
std::vector<Candidate> list_candidates(const Pod& pod, std::span<const NodeVerdict> nodes, const Cluster& cluster) {
  constexpr std::size_t kMostOfAKind = 4;
  std::vector<Candidate> candidates;
  std::map<Reason, absl::flat_hash_set<std::string>> causes;
  std::size_t models = 0;
  for (const NodeVerdict& node : nodes) {
    if (node.misses.empty()) continue;
    const Miss& miss = node.misses.front();
    if (node.misses.size() == 1 && causes[miss.reason].size() < kMostOfAKind &&
        causes[miss.reason].insert(miss.cause).second) {
      if (std::optional<Candidate> change = change_to_pod(miss, pod)) candidates.push_back(std::move(*change));
      if (miss.reason == Reason::kCordoned) candidates.push_back(uncordon(node.name));
      if (miss.other != nullptr && !is_replica(*miss.other, pod)) {
        candidates.push_back(
            {kMoveOther,
             fmt::format("remove {} from {}", miss.other->full_name(), miss.other->node.text()),
             {},
             [index = miss.other - cluster.pods.data()](Cluster& changed) { changed.pods[index].finished = true; }});
      }
    }
    if (lacks_only_room(node) && models++ < kMostOfAKind) {
      candidates.push_back(
          {kAddNode, fmt::format("add a node like {}", node.name.text()), {}, [name = node.name](Cluster& changed) {
             control::add_nodes({{{node_named(name.text(), changed.nodes), 1}}}, changed);
           }});
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::size);
  return candidates;
}

/// The node that the pod then gets, if any.
Symbol try_candidate(const Candidate& candidate, const Pod& pod, std::span<const Pod* const> with,
                     const Cluster& cluster, const Engine& engine) {
  Cluster changed = cluster;
  if (candidate.change_cluster) candidate.change_cluster(changed);
  const auto copy_of = [&](const Pod* each) { return &changed.pods[each - cluster.pods.data()]; };
  std::vector<const Pod*> queue;
  for (const Pod& daemon : std::span(changed.pods).subspan(cluster.pods.size())) {
    if (daemon.is_pending()) queue.push_back(&daemon);
  }
  for (const Pod* each : with) {
    give_template(*copy_of(each), each->spec() == pod.spec() ? candidate.change_pod : nullptr);
    queue.push_back(copy_of(each));
  }
  for (Pod& other : changed.pods) {
    if (candidate.changes_replicas && other.holds_node() && is_replica(other, pod))
      give_template(other, candidate.change_pod);
  }
  ClusterState state(changed);
  Play play(changed, state, engine);
  play.keep_nominations_beside(queue);
  const std::vector<Decision> decisions = play.try_pods(queue);
  return std::ranges::find(decisions, copy_of(&pod), &Decision::pod)->node;
}

/// For when there is room enough, but not in one place. It changes no spec and costs no node, so it is the smallest.
std::optional<Remedy> move_others(const Pod& pod, std::span<const Pod* const> ahead, const Cluster& cluster,
                                  const Engine& engine) {
  constexpr double kEffort = 0.05;
  absl::flat_hash_set<std::string> just_placed;
  for (const Pod* each : ahead) just_placed.insert(each->full_name());
  Cluster changed = cluster;
  const Room room =
      make_room(changed.pods[&pod - cluster.pods.data()], {.effort = kEffort}, changed, engine, std::move(just_placed));
  const std::vector<Decision> moves = room.plan.moves();
  if (room.node.empty() || room.plan.actions.empty()) return std::nullopt;
  const Decision& first = moves.front();
  const std::string what = moves.size() > 1 ? counted(moves.size(), "pod")
                                            : fmt::format("{} from {} to {}", first.pod->full_name(),
                                                          first.pod->displaced_from.text(), first.node.text());
  return Remedy{fmt::format("move {} (see berth consolidate --for)", what), room.node};
}

}  // namespace

std::vector<Remedy> find_remedies(const Pod& pod, std::span<const Pod* const> with, std::span<const Pod* const> ahead,
                                  std::span<const NodeVerdict> nodes, const Cluster& cluster, const Engine& engine) {
  constexpr std::size_t kMost = 3;
  std::vector<Remedy> remedies;
  if (std::ranges::any_of(nodes, lacks_only_room)) {
    if (std::optional<Remedy> remedy = move_others(pod, ahead, cluster, engine)) remedies.push_back(std::move(*remedy));
  }
  std::set<std::pair<double, bool>> kinds;
  for (const Candidate& candidate : list_candidates(pod, nodes, cluster)) {
    if (remedies.size() == kMost) break;
    const std::pair kind(candidate.size, candidate.lowers_request);
    if (kinds.contains(kind)) continue;  // One of a kind is enough.
    const Symbol node = try_candidate(candidate, pod, with, cluster, engine);
    if (node.empty()) continue;
    remedies.push_back({candidate.text, node});
    kinds.insert(kind);
  }
  return remedies;
}

}  // namespace berth::plan
