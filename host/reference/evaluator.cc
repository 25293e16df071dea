#include "host/reference/evaluator.h"

#include "host/reference/preemption.h"
#include "host/rules/pre_filter.h"
#include "host/rules/room.h"

namespace berth::reference {

Evaluator::Evaluator(const Cluster& cluster, const SchedulerConfig& config, std::span<const Pod* const> queue)
    : config_(config), snapshot_(cluster), order_(queue, cluster.gangs) {}

Evaluation Evaluator::next() {
  if (decided_.empty()) {
    if (turn_ < order_.turns.size() && order_.turns[turn_].members.begin == position_) {
      std::ranges::move(place_gang(order_, order_.turns[turn_++], config_, *this), std::back_inserter(decided_));
    } else {
      decided_.push_back(ordinals_.attempt(*order_.pods.at(position_), position_, *this));
    }
  }
  ++position_;
  Evaluation result;
  if (auto details = last_details_.extract(decided_.front().pod); details && !decided_.front().failure)
    result = std::move(details.mapped());
  result.decision = std::move(decided_.front());
  decided_.pop_front();
  return result;
}

std::size_t Evaluator::accept(std::span<const Decision> decisions) {
  const std::int32_t first = position_;
  for (const Decision& each : decisions) {
    if (!decided_.empty()) break;
    if (turn_ < order_.turns.size() && order_.turns[turn_].members.begin == position_) {
      if (order_.turns[turn_].members.end > first + std::ssize(decisions)) break;
      ++turn_;
    }
    ++position_;
    if (each.reserved) {
      for (const ClaimPtr& claim : each.reserved->freed) snapshot_.claims.apply(deallocated(*claim));
    }
    if (!each.failure) {
      std::vector<GangMember> victims;
      victims.reserve(each.victims.size());
      for (const Pod* victim : each.victims) victims.push_back({victim, snapshot_.find(victim->node)->node.get()});
      place(*each.pod, each.node, victims);
      continue;
    }
    // A pod that was never tried, or whose try was undone, keeps its nomination too.
    const bool was_tried = each.failure->outcome == Outcome::kUnschedulable && !refusal(*each.pod);
    if (!each.pod->pod_template->gang.empty()) continue;
    if (was_tried && !each.failure->keeps_nomination) std::erase(snapshot_.nominees, each.pod);
    ordinals_.note_failure(*each.pod);
  }
  return position_ - first;
}

Evaluator::Survey Evaluator::survey(const Pod& pod) const {
  Attempt attempt(snapshot_, pod, config_.profile_of(pod.spec()), nullptr);
  Survey survey{std::vector<Objections>(snapshot_.node_infos.size())};
  const NodeInfos feasible = find_feasible(pod, attempt, snapshot_.all_node_infos(), survey.objections);
  raise_first_error(attempt, survey.objections);
  if (!feasible.empty()) survey.scores = choose(pod, attempt, feasible).scores;
  return survey;
}

FailurePtr Evaluator::refusal(const Pod& pod) const {
  const Storage& storage = *snapshot_.cluster->storage;
  const PodVolumes volumes(pod, storage);
  return reason_not_to_try(pod, config_, static_cast<std::int32_t>(snapshot_.node_infos.size()),
                           [&](Plugin plugin) { return volume_problem(plugin, pod, volumes, storage); });
}

Decision Evaluator::attempt(std::int32_t position, const AttemptLimits& terms) {
  const Pod& pod = *order_.pods.at(position);
  try {
    return (last_details_[&pod] = schedule(pod, terms)).decision;
  } catch (const AttemptError& error) {
    return {&pod, {}, error.failure};
  }
}

Evaluation Evaluator::schedule(const Pod& pod, const AttemptLimits& terms) {
  const auto nodes = static_cast<std::int32_t>(snapshot_.node_infos.size());
  if (FailurePtr failure = refusal(pod)) return {{&pod, {}, failure}};

  for (;;) {
    Attempt attempt(snapshot_, pod, config_.profile_of(pod.spec()), terms.domain);
    std::vector<Objections> objections(nodes);
    std::optional<Evaluation> result = find_node(pod, attempt, objections);
    Rejections rejections{nodes};
    for (const Objections& each : objections) rejections.add(each);
    if (result) return {place(pod, result->decision.node), std::move(result->scores), std::move(rejections)};

    const Preemption found = find_victims(pod, attempt, objections, terms.may_preempt);
    if (!free_a_claim(attempt, objections)) return {carry_out(pod, found, rejections)};
    if (const auto* eviction = std::get_if<Eviction>(&found)) {
      const Attempt next(snapshot_, pod, config_.profile_of(pod.spec()), terms.domain);
      if (next.filter(Plugin::kDynamicResources, *snapshot_.find(eviction->node->name)).empty())
        return {carry_out(pod, found, rejections)};
    }
  }
}

void Evaluator::raise_first_error(const Attempt& attempt, const std::vector<Objections>& objections) const {
  const auto first = std::ranges::find(objections, Objections{{Reason::kError}});
  if (first != objections.end())
    throw attempt.claims()->error_on(*snapshot_.node_infos[first - objections.begin()].node);
}

bool Evaluator::free_a_claim(const Attempt& attempt, const std::vector<Objections>& objections) {
  if (attempt.claims() == nullptr || snapshot_.claims.devices().is_live) return false;
  const ClaimPtr claim = attempt.claims()->claim_to_free([&](const NodeRule& reach) {
    return std::ranges::any_of(snapshot_.node_infos, [&](const NodeInfo& each) {
      return objections[&each - snapshot_.node_infos.data()] == Objections{{Reason::kClaimOutOfReach}} &&
             !satisfies(*each.node, reach);
    });
  });
  if (claim) snapshot_.claims.apply(deallocated(*claim));
  return claim != nullptr;
}

std::optional<Evaluation> Evaluator::find_node(const Pod& pod, Attempt& attempt, std::vector<Objections>& objections) {
  try {
    NodeInfos feasible;
    if (std::ranges::count(snapshot_.nominees, &pod) > 0)
      feasible = find_feasible(pod, attempt, {snapshot_.find(pod.nominated)}, objections);
    if (feasible.empty()) {
      feasible = find_feasible(pod, attempt, snapshot_.all_node_infos(), objections);
      raise_first_error(attempt, objections);
    }
    return feasible.empty() ? std::nullopt : std::optional(choose(pod, attempt, feasible));
  } catch (const AttemptError&) {
    std::erase(snapshot_.nominees, &pod);
    throw;
  }
}

/// `objections` is by node.
NodeInfos Evaluator::find_feasible(const Pod& pod, Attempt& attempt, const NodeInfos& among,
                                   std::vector<Objections>& objections) const {
  const auto objections_to = [&](const NodeInfo* node_info) -> Objections& {
    return objections[node_info - snapshot_.node_infos.data()];
  };
  NodeInfos feasible;
  std::vector<const Node*> nodes;
  for (const NodeInfo* node_info : among) {
    if (!(objections_to(node_info) = attempt.objections(*node_info)).empty()) continue;
    feasible.push_back(node_info);
    nodes.push_back(node_info->node.get());
  }
  if (!config_.extender_calls) return feasible;
  for (Verdict& rejected : config_.extender_calls->filter(pod, nodes)) {
    objections_to(feasible[std::ranges::find(nodes, rejected.node) - nodes.begin()]) = std::move(rejected.objections);
  }
  std::erase_if(feasible, [&](const NodeInfo* node_info) { return !objections_to(node_info).empty(); });
  return feasible;
}

/// The nodes are in name order, so the first of equals wins.
Evaluation Evaluator::choose(const Pod& pod, const Attempt& attempt, const NodeInfos& feasible) const {
  if (feasible.size() == 1) return {{&pod, feasible.front()->node->name}};
  ScoreTable table = attempt.score(feasible);
  if (config_.extender_calls && config_.extends(pod.spec())) {
    std::vector<const Node*> nodes;
    for (const NodeInfo* node_info : feasible) nodes.push_back(node_info->node.get());
    table.plugins.emplace_back("Extenders", config_.extender_calls->prioritize(pod, nodes));
  }
  const bool by_pods = config_.profile_of(pod.spec()).strategy == Strategy::kLeastAllocated;
  std::vector<std::pair<std::int64_t, std::int64_t>> merits;
  for (std::size_t index = 0; index < feasible.size(); ++index) {
    std::int64_t total = 0;
    for (const auto& [plugin, scores] : table.plugins) total += scores[index];
    merits.emplace_back(total, by_pods ? -std::ssize(feasible[index]->residents) : 0);
  }
  return {{&pod, table.nodes[std::ranges::max_element(merits) - merits.begin()]}, std::move(table)};
}

Evaluator::Preemption Evaluator::find_victims(const Pod& pod, Attempt& attempt,
                                              const std::vector<Objections>& objections, bool may_preempt) const {
  if (!config_.profile_of(pod.spec()).preempts()) return NoPreemption{NoPreemption::Cause::kNever};
  if (!may_preempt) return NoPreemption{NoPreemption::Cause::kGangIsPlaced};
  return find_room(snapshot_, pod, attempt, objections, config_);
}

Decision Evaluator::carry_out(const Pod& pod, const Preemption& found, const Rejections& rejections) {
  if (const auto* why = std::get_if<NoPreemption>(&found)) {
    if (!why->keeps_nomination()) std::erase(snapshot_.nominees, &pod);
    return {&pod, {}, describe(rejections, *why, pod, config_.profile_of(pod.spec()))};
  }
  const auto& eviction = std::get<Eviction>(found);
  std::vector<GangMember> leaving = eviction.other_members;
  for (const Pod* victim : eviction.victims) leaving.push_back({victim, eviction.node});
  return place(pod, eviction.node->name, leaving);
}

void Evaluator::evict(const Pod& victim, Symbol node) {
  snapshot_.find(node)->remove(victim, *snapshot_.cluster->storage);
  for (const ClaimChange& change : snapshot_.claims.release(victim)) snapshot_.claims.apply(change);
  for (const std::int32_t budget : budgets_of(snapshot_, victim)) {
    if (snapshot_.disruptions_allowed[budget] > 0) --snapshot_.disruptions_allowed[budget];
  }
}

Decision Evaluator::place(const Pod& pod, Symbol node, std::span<const GangMember> victims) {
  NodeInfo& node_info = *snapshot_.find(node);
  const Profile& profile = config_.profile_of(pod.spec());
  Decision decision{&pod, node};
  if (!pod.spec().claims.empty() && profile.runs(Plugin::kDynamicResources, Point::kFilter)) {
    const PodClaims claims(pod, profile, snapshot_.claims, static_cast<std::int32_t>(snapshot_.node_infos.size()));
    decision.reserved = std::make_shared<const Reservations>(Reservations{.claims = claims.reserve(*node_info.node)});
    for (const ClaimChoice& each : decision.reserved->claims) snapshot_.claims.apply({each.claim->key, each.claim});
  }
  for (const GangMember& each : victims) evict(*decision.victims.emplace_back(each.pod), each.node->name);
  std::ranges::sort(decision.victims, goes_first_by_name);
  std::erase_if(snapshot_.nominees, [&](const Pod* each) {
    return !victims.empty() && each->nominated == node && each->pod_template->priority < pod.pod_template->priority;
  });
  std::vector<VolumeClaimBinding> chosen;
  if (profile.runs(Plugin::kVolumeBinding, Point::kFilter)) Volumes(snapshot_, pod).bind(node_info, chosen);
  for (const VolumeClaimBinding& binding : chosen) snapshot_.bindings.add(binding);
  node_info.add({&pod, true}, *snapshot_.cluster->storage);
  std::erase(snapshot_.nominees, &pod);
  return decision;
}

void Evaluator::roll_back() {
  snapshot_ = std::move(saved_.back());
  saved_.pop_back();
}

std::vector<GangMember> Evaluator::members_of(const Gang& gang) const { return snapshot_.members_of(gang); }

Quantity::Thousandths Evaluator::total_free(Symbol resource) const {
  Quantity::Thousandths free = 0;
  for (const NodeInfo& each : snapshot_.node_infos)
    free += each.allocatable(resource) - NodeInfoView(each).held(resource);
  return free;
}

std::vector<GangDomain> Evaluator::domains(Symbol key, std::int32_t position) {
  const PodSpec& spec = order_.pods.at(position)->spec();
  const ResourceList requests = total_requests(spec, RequestUse::kFilter);
  std::map<Symbol, std::int64_t> rooms;
  for (const NodeInfo& each : snapshot_.node_infos) {
    if (const Symbol* value = each.label(key))
      rooms[*value] += room_for(spec, requests, config_.profile_of(spec), NodeInfoView(each));
  }
  std::vector<GangDomain> found;
  found.reserve(rooms.size());
  for (const auto& [value, room] : rooms) found.push_back({key, value, room});
  return found;
}

}  // namespace berth::reference
