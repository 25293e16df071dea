#include "host/reference/evaluator.h"

#include "host/reference/preemption.h"

namespace berth::reference {

Evaluator::Evaluator(const Cluster& cluster, const SchedulerConfig& config, std::span<const Pod* const> queue)
    : config_(config), world_(cluster), lineup_(queue, cluster.gangs) {}

Evaluation Evaluator::next() {
  if (decided_.empty()) {
    if (turn_ < lineup_.turns.size() && lineup_.turns[turn_].members.begin == position_) {
      std::ranges::move(place_gang(lineup_, lineup_.turns[turn_++], config_, *this), std::back_inserter(decided_));
    } else {
      decided_.push_back(attempt(position_, {}));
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

Evaluator::Survey Evaluator::survey(const Pod& pod) const {
  Attempt attempt(world_, pod, config_.profile_of(pod.spec()), nullptr);
  Survey survey{std::vector<Objections>(world_.hosts.size())};
  const Hosts feasible = find_feasible(pod, attempt, world_.all_hosts(), survey.objections);
  if (!feasible.empty()) survey.scores = choose(pod, attempt, feasible).scores;
  return survey;
}

Decision Evaluator::attempt(std::int32_t position, const Terms& terms) {
  const Pod& pod = *lineup_.pods.at(position);
  try {
    return (last_details_[&pod] = schedule(pod, terms)).decision;
  } catch (const AttemptError& error) {
    return {&pod, {}, error.failure};
  }
}

Evaluation Evaluator::schedule(const Pod& pod, const Terms& terms) {
  const auto nodes = static_cast<std::int32_t>(world_.hosts.size());
  const Storage& storage = *world_.cluster->storage;
  if (FailurePtr failure = reason_not_to_try(pod, {pod, storage}, config_, storage, nodes))
    return {{&pod, {}, failure}};

  Attempt attempt(world_, pod, config_.profile_of(pod.spec()), terms.domain);
  std::vector<Objections> objections(nodes);
  std::optional<Evaluation> result = find_node(pod, attempt, objections);
  if (!result) return {preempt_or_fail(pod, attempt, objections, terms.may_preempt)};
  result->rejections.nodes = nodes;
  for (const Objections& each : objections) result->rejections.add(each);
  place(pod, attempt, result->decision.node);
  return std::move(*result);
}

std::optional<Evaluation> Evaluator::find_node(const Pod& pod, Attempt& attempt, std::vector<Objections>& objections) {
  try {
    Hosts feasible;
    if (std::ranges::count(world_.nominees, &pod) > 0)
      feasible = find_feasible(pod, attempt, {world_.find(pod.nominated)}, objections);
    if (feasible.empty()) feasible = find_feasible(pod, attempt, world_.all_hosts(), objections);
    return feasible.empty() ? std::nullopt : std::optional(choose(pod, attempt, feasible));
  } catch (const AttemptError&) {
    std::erase(world_.nominees, &pod);
    throw;
  }
}

/// `objections` is by host.
Hosts Evaluator::find_feasible(const Pod& pod, Attempt& attempt, const Hosts& among,
                               std::vector<Objections>& objections) const {
  const auto objections_to = [&](const Host* host) -> Objections& { return objections[host - world_.hosts.data()]; };
  Hosts feasible;
  std::vector<const Node*> nodes;
  for (const Host* host : among) {
    if (!(objections_to(host) = attempt.objections(*host)).empty()) continue;
    feasible.push_back(host);
    nodes.push_back(host->node.get());
  }
  if (!config_.extender_calls) return feasible;
  for (Verdict& rejected : config_.extender_calls->filter(pod, nodes)) {
    objections_to(feasible[std::ranges::find(nodes, rejected.node) - nodes.begin()]) = std::move(rejected.objections);
  }
  std::erase_if(feasible, [&](const Host* host) { return !objections_to(host).empty(); });
  return feasible;
}

/// The nodes are in name order, so the first of equals wins.
Evaluation Evaluator::choose(const Pod& pod, const Attempt& attempt, const Hosts& feasible) const {
  if (feasible.size() == 1) return {{&pod, feasible.front()->node->name}};
  ScoreTable table = attempt.score(feasible);
  if (config_.extender_calls && config_.extends(pod.spec())) {
    std::vector<const Node*> nodes;
    for (const Host* host : feasible) nodes.push_back(host->node.get());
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

Decision Evaluator::preempt_or_fail(const Pod& pod, Attempt& attempt, const std::vector<Objections>& objections,
                                    bool may_preempt) {
  const Profile& profile = config_.profile_of(pod.spec());
  std::variant<Eviction, NoPreemption> result = NoPreemption{NoPreemption::Cause::kNever};
  if (profile.preempts()) {
    result = may_preempt ? find_room(world_, pod, attempt, objections, config_)
                         : NoPreemption{NoPreemption::Cause::kGangIsPlaced};
  }
  if (const auto* why = std::get_if<NoPreemption>(&result)) {
    if (!why->keeps_nomination()) std::erase(world_.nominees, &pod);
    Rejections rejections{static_cast<std::int32_t>(world_.hosts.size())};
    for (const Objections& each : objections) rejections.add(each);
    return {&pod, {}, describe(rejections, *why, profile)};
  }

  const Symbol node = std::get<Eviction>(result).node->name;
  std::vector<const Pod*>& victims = std::get<Eviction>(result).victims;
  for (const Pod* victim : victims) {
    world_.find(node)->remove(*victim, *world_.cluster->storage);
    for (const std::int32_t budget : budgets_of(world_, *victim)) {
      if (world_.disruptions_allowed[budget] > 0) --world_.disruptions_allowed[budget];
    }
  }
  std::erase_if(world_.nominees,
                [&](const Pod* each) { return each->nominated == node && each->from->priority < pod.from->priority; });
  place(pod, attempt, node);
  std::ranges::sort(victims, goes_first_by_name);
  return {&pod, node, nullptr, kNoPod, std::move(victims)};
}

void Evaluator::place(const Pod& pod, const Attempt& attempt, Symbol node) {
  Host& host = *world_.find(node);
  for (const Binding& binding : attempt.bindings_on(host)) world_.bindings.add(binding);
  host.add({&pod, true}, *world_.cluster->storage);
  std::erase(world_.nominees, &pod);
}

void Evaluator::roll_back() {
  world_ = std::move(saved_.back());
  saved_.pop_back();
}

std::vector<const Node*> Evaluator::nodes_of_members(const Gang& gang) const {
  std::vector<const Node*> nodes;
  for (const Host& host : world_.hosts) {
    for (const Resident& each : host.residents) {
      const PodTemplate& from = *each.pod->from;
      if (from.gang == gang.name && from.name_space == gang.name_space && !each.pod->terminating)
        nodes.push_back(host.node.get());
    }
  }
  return nodes;
}

void Evaluator::for_each_node(const std::function<void(const NodeView&)>& visit) const {
  for (const Host& host : world_.hosts) visit(HostView(host));
}

}  // namespace berth::reference
