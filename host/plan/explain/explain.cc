#include "host/plan/explain/explain.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <set>

#include "host/base/input_error.h"
#include "host/control/device_claims.h"
#include "host/model/selector_syntax.h"
#include "host/plan/explain/remedies.h"
#include "host/queue/membership.h"
#include "host/queue/placer.h"
#include "host/reference/evaluator.h"

namespace berth::plan {
namespace {

void note_unknown_labels(const PodSpec& spec, const Cluster& cluster, std::vector<std::string>& notes) {
  std::vector<Requirement> wanted = LabelSelector::of(spec.node_selector).requirements;
  for (const NodeSelectorTerm& term : spec.node_affinity.required.value_or(NodeRule{}))
    std::ranges::copy(term.on_labels, std::back_inserter(wanted));
  for (const SpreadConstraint& each : spec.spread) wanted.push_back({each.topology_key, Operator::kExists});
  for (const AffinityTerm& each : spec.pod_affinity) wanted.push_back({each.topology_key, Operator::kExists});

  for (const Requirement& requirement : wanted) {
    if (std::ranges::any_of(cluster.nodes, [&](const NodePtr& node) { return requirement.matches(node->labels); }))
      continue;
    std::set<std::string_view> values;
    for (const NodePtr& node : cluster.nodes) {
      if (const Symbol* value = node->labels.find(requirement.key)) values.insert(value->text());
    }
    constexpr std::size_t kMostValuesNamed = 6;
    const std::string note =
        values.empty() ? fmt::format("No node has the label {}.", requirement.key.text())
                       : fmt::format("No node has {}{}.", to_string(requirement),
                                     values.size() > kMostValuesNamed
                                         ? ""
                                         : fmt::format("; the label's values are {}", fmt::join(values, ", ")));
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

void note_too_many_replicas(const Pod& pod, const reference::Snapshot& snapshot, std::vector<std::string>& notes) {
  const PodSpec& spec = pod.spec();
  for (const AffinityTerm& term : spec.pod_affinity) {
    const auto is_replica = [&](const Pod& other) {
      return other.is_active() && reference::term_matches(snapshot, term, *pod.pod_template, *other.pod_template) &&
             std::ranges::count(other.spec().pod_affinity, term) > 0;
    };
    if (!term.required() || !term.repels || !is_replica(pod)) continue;
    absl::flat_hash_set<Symbol> domains;
    bool has_unlabelled = false;
    for (const reference::NodeInfo& node_info : snapshot.node_infos) {
      if (!spec.selects(*node_info.node) || !tolerates_hard_taints(node_info.node->taints, spec.tolerations)) continue;
      const Symbol* value = node_info.label(term.topology_key);
      has_unlabelled |= value == nullptr;
      if (value != nullptr) domains.insert(*value);
    }
    const auto replicas = std::ranges::count_if(snapshot.cluster->pods, is_replica);
    if (has_unlabelled || replicas <= std::ssize(domains)) continue;
    notes.push_back(
        fmt::format("{} replicas must each have their own {}, but the nodes that they may use have only {}.", replicas,
                    term.topology_key.text(), domains.size()));
  }
}

/// kube-scheduler's message names neither the claim nor the cause.
void note_unbound_claims(const PodVolumes& volumes, const Storage& storage, std::vector<std::string>& notes) {
  for (const VolumeClaim* claim : volumes.claims) {
    if (claim == nullptr || !claim->volume.empty() || std::ranges::count(volumes.delayed, claim) > 0) continue;
    const Symbol name = claim->spec.storage_class;
    const std::string cause =
        name.empty() ? "it names no StorageClass, and has not been given a default"
        : storage.classes.contains(name)
            ? fmt::format("StorageClass {} binds at once, but no volume suits it and none has been provisioned",
                          name.text())
            : fmt::format("StorageClass {} is not in the input", name.text());
    notes.push_back(fmt::format("Claim {} has no volume: {}.", claim->name.text(), cause));
  }
}

/// As the last attempt of the explained pod finds them.
ResourceClaims claims_after(std::span<const Decision> decisions, Explanation& explanation, const Cluster& cluster) {
  ClaimLedger ledger(cluster);
  for (const Decision& decision : decisions) {
    if (decision.reserved) {
      for (const ClaimPtr& each : decision.reserved->freed) ledger.apply(deallocated(*each));
      for (const ClaimChoice& each : decision.reserved->claims) ledger.apply({each.claim->key, each.claim});
    }
    for (const Pod* victim : decision.victims) {
      for (const ClaimChange& change : ledger.release(*victim)) ledger.apply(change);
    }
  }
  if (!explanation.decision().reserved) return ledger.claims();
  for (const ClaimPtr& each : explanation.decision().reserved->freed) {
    ledger.apply(deallocated(*each));
    explanation.notes.push_back(
        fmt::format("ResourceClaim {} first gives up its devices, since the pod fits on no node that reaches them.",
                    each->key.second));
  }
  return ledger.claims();
}

/// The pods around a position that are of the same queued workload.
Range pods_of_workload(std::span<const Pod* const> pods, std::int32_t position, const Queues& queues) {
  const std::optional<OwnerKey> key = queue::membership_of(*pods[position], queues).key;
  const auto is_its = [&](std::int32_t other) {
    return key && other >= 0 && other < std::ssize(pods) && queue::membership_of(*pods[other], queues).key == key;
  };
  Range own{position, position + 1};
  while (is_its(own.begin - 1)) --own.begin;
  while (is_its(own.end)) ++own.end;
  return own;
}

/// Those that it gets, or the first for which it has quota.
Pod with_its_flavors(const Pod& pod, const Explanation& explanation, const Queues& queues) {
  const Decision& decision = explanation.decision();
  const Symbol names = !decision.failure  ? decision.reserved->flavors
                       : explanation.wait ? explanation.wait->flavors
                                          : Symbol();
  queue::Flavors flavors;
  for (const absl::string_view name : absl::StrSplit(std::string(names.text()), ',', absl::SkipEmpty()))
    flavors.push_back(&queues.flavors.at(Symbol(std::string(name))));
  return queue::with_flavors(pod, flavors, false);
}

void judge_nodes(const Pod& pod, const Cluster& cluster, const SchedulerConfig& config, Explanation& explanation) {
  reference::Evaluator evaluator(cluster, config, {});
  const reference::Snapshot& snapshot = evaluator.snapshot();
  note_unknown_labels(pod.spec(), cluster, explanation.notes);
  note_too_many_replicas(pod, snapshot, explanation.notes);
  const PodVolumes volumes(pod, *cluster.storage);
  note_unbound_claims(volumes, *cluster.storage, explanation.notes);
  if (evaluator.refusal(pod)) return;

  auto [objections, scores] = evaluator.survey(pod);
  explanation.scores = std::move(scores);
  const MissFinder finder(snapshot, pod, config.profile_of(pod.spec()));
  for (std::size_t index = 0; index < snapshot.node_infos.size(); ++index) {
    NodeVerdict& node = explanation.nodes.emplace_back(
        NodeVerdict{snapshot.node_infos[index].node->name, std::move(objections[index])});
    if (node.objections.empty()) continue;
    node.misses = finder.find(snapshot.node_infos[index]);
    if (!node.misses.empty()) continue;
    const Objection& first = node.objections.front();
    node.misses.push_back(
        {first.reason, to_string(first), first.reason == Reason::kStated ? "" : "once its nominated pods have come"});
  }
  std::ranges::stable_sort(explanation.nodes, {}, [](const NodeVerdict& node) {
    double shortfall = 0;
    for (const Miss& miss : node.misses) shortfall += miss.shortfall;
    return std::pair(node.misses.size(), shortfall);
  });
}

}  // namespace

Pod& find_pod(Symbol name_space, std::string_view name, Cluster& cluster) {
  const Pod* similar = nullptr;
  bool has_ended = false;
  for (Pod& pod : cluster.pods) {
    const bool is_it = pod.name == name && pod.pod_template->name_space == name_space;
    if (is_it && pod.is_active()) return pod;
    has_ended |= is_it;
    if (pod.is_active() && pod.name.starts_with(name) &&
        (similar == nullptr || (pod.is_pending() && !similar->is_pending())))
      similar = &pod;
  }
  throw InputError(fmt::format("pod {}/{} {}{}", name_space.text(), name,
                               has_ended ? "has ended, or is leaving" : "is not in the input",
                               similar != nullptr ? fmt::format("; did you mean {}?", similar->full_name()) : ""));
}

Explanation explain(Symbol name_space, std::string_view name, Cluster& cluster, const Engine& engine) {
  if (has_rollouts(cluster)) settle_queue(cluster.queue(), cluster, engine);
  Pod& pod = find_pod(name_space, name, cluster);
  Explanation explanation;
  GangOrder order(cluster.queue(), cluster.gangs);
  if (pod.holds_node()) {
    explanation.notes.push_back(
        fmt::format("It is running on {}. This is how it would be scheduled now.", std::exchange(pod.node, {}).text()));
    control::unbind_claims({{&pod}}, cluster);
    cluster.queues = std::make_shared<const Queues>();  // It has its quota.
    order = GangOrder(std::array<const Pod*, 1>{&pod}, cluster.gangs);
  }
  // Which workloads are ahead of a queued one shows only as they are admitted.
  const bool is_queued = queue::needs_admission(pod, *cluster.queues);
  const auto position_in = [&](const GangOrder& pods) {
    return static_cast<std::int32_t>(std::ranges::find(pods.pods, &pod) - pods.pods.begin());
  };
  if (!is_queued) {
    std::erase_if(order.pods, [&](const Pod* each) { return queue::needs_admission(*each, *cluster.queues); });
    order = GangOrder(order.pods, cluster.gangs);
  }
  Range own_turn = order.turn_of(position_in(order));
  {
    ClusterState state(cluster);
    const auto queue = std::span(order.pods).first(is_queued ? order.pods.size() : own_turn.end);
    Play play(cluster, state, engine);
    play.keep_nominations_beside(queue);
    std::vector<Decision> decisions = play.try_pods(queue);
    if (is_queued) {
      std::ranges::transform(decisions, order.pods.begin(), &Decision::pod);
      own_turn = pods_of_workload(order.pods, position_in(order), *cluster.queues);
    }
    const std::int32_t position = position_in(order);
    explanation.played.placements = {decisions[explanation.pods_ahead = position]};
    decisions.resize(position);
    const ResourceClaims claims = claims_after(decisions, explanation, cluster);
    play.record(std::move(decisions));
    std::move(play).settle(cluster);   // No controller has acted, so the pods stay where they are in memory.
    cluster.resource_claims = claims;  // The state also has the pod's own.
  }
  const FailurePtr& failure = explanation.decision().failure;
  if (is_queued && failure) {
    explanation.wait = explain_wait(pod, cluster, engine);
    if (failure->outcome != Outcome::kUnschedulable) return explanation;
  }
  const TemplatePtr as_written = pod.pod_template;
  if (is_queued) pod = with_its_flavors(pod, explanation, *cluster.queues);
  try {
    judge_nodes(pod, cluster, engine.config, explanation);
  } catch (const AttemptError&) {
    explanation.nodes.clear();  // The decision has the same error.
  }
  pod.pod_template = as_written;
  std::vector<const Pod*> with;
  std::ranges::copy_if(slice<const Pod* const>(order.pods, own_turn), std::back_inserter(with), &Pod::is_pending);
  if (explanation.decision().failure) {
    const auto ahead = std::span(order.pods).first(explanation.pods_ahead);
    if (!pod.pod_template->refusal)
      explanation.remedies = find_remedies(pod, with, ahead, explanation.nodes, cluster, engine);
  } else if (!explanation.decision().victims.empty()) {
    PlayResult played = play_queue(with, cluster, engine);
    played.placements = std::move(explanation.played.placements);
    explanation.played = std::move(played);
  }
  return explanation;
}

Explanation explain_workload(std::size_t workload, Cluster& cluster, const Engine& engine) {
  if (has_rollouts(cluster)) settle_queue(cluster.queue(), cluster, engine);
  const control::WorkloadIndex index(cluster);
  const Workload& named = cluster.workloads[workload];
  const Workload& top = index.top_of(named);
  const auto is_its_pod = [&](const Pod& pod) {
    return pod.is_active() && (&named == &top ? index.top_of(pod) : index.owner_of(pod)) == &named;
  };
  const PlayResult played = play_queue(cluster, engine);
  const Decision* chosen = nullptr;
  for (const Decision& each : played.placements) {
    if (is_its_pod(*each.pod) && (chosen == nullptr || (each.failure && !chosen->failure))) chosen = &each;
  }
  const auto running = std::ranges::find_if(cluster.pods, is_its_pod);
  if (chosen == nullptr && running == cluster.pods.end())
    throw InputError(fmt::format("{} {} has no pods", named.kind.text(), named.full_name()));
  const std::string name = chosen != nullptr ? chosen->pod->name : running->name;
  return explain(named.name_space, name, cluster, engine);
}

}  // namespace berth::plan
