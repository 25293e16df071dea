#include "host/queue/placer.h"

#include "host/base/find_in.h"

namespace berth::queue {
namespace {

constexpr std::size_t kMostCombinations = 64;

void add_flavor(const ResourceFlavor& flavor, bool is_live, PodSpec& spec) {
  for (const auto& [key, value] : flavor.node_labels) {
    // No node has two values of a label, and none matches an empty term.
    if (const Symbol* own = spec.node_selector.find(key); own != nullptr && *own != value)
      spec.node_affinity.required = {{NodeSelectorTerm{}}};
    spec.node_selector[key] = value;
  }
  for (Toleration each : flavor.tolerations) {
    if (is_live && each.effect == TaintEffect::kAny) each.effect = TaintEffect::kNoSchedule;
    if (!is_live || each.effect != TaintEffect::kNoExecute) spec.tolerations.push_back(each);
  }
}

Flavors those_that_change_pods(Flavors flavors) {
  flavors.erase(std::remove_if(flavors.begin(), flavors.end(), std::not_fn(changes_pods)), flavors.end());
  return flavors;
}

/// The first few ways to take one option from each of a pod set's choices.
std::vector<Flavors> combinations_for(std::int32_t pod_set, const Demand& demand) {
  std::vector<Flavors> combinations(1);
  for (const FlavorChoice& choice : demand.choices_of(pod_set)) {
    std::vector<Flavors> longer;
    for (const Flavors& start : combinations) {
      for (const FlavorOption& option : choice.options) {
        if (longer.size() < kMostCombinations) longer.emplace_back(start).push_back(option.flavor);
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

}  // namespace

Pod with_flavors(Pod pod, const Flavors& flavors, bool is_live) {
  auto spec = std::make_shared<PodSpec>(pod.spec());
  for (const ResourceFlavor* each : flavors) add_flavor(*each, is_live, *spec);
  pod.pod_template = changed_template(*pod.pod_template, [&](PodTemplate& own) { own.spec = spec; });
  return pod;
}

std::int32_t Placer::example_for(const Pod& pod, const Flavors& flavors) {
  const bool is_alone = Session::tells_apart(pod, around_.solver.config());
  const void* identity = is_alone ? static_cast<const void*>(&pod) : pod.pod_template.get();
  const auto [entry, is_new] =
      example_ids_.try_emplace({identity, those_that_change_pods(flavors)}, next_id(examples_));
  if (!is_new) return entry->second;

  session_.reset();
  const Flavors& changing = entry->first.second;
  examples_.push_back(&pod);
  if (changing.empty() && pod.nominated.empty()) return entry->second;
  Pod& copy = flavored_.emplace_back(with_flavors(pod, changing, around_.is_live));
  copy.nominated = {};
  examples_.back() = &copy;
  return entry->second;
}

void Placer::expect(const QueuedWorkload& workload) {
  const Demand& demand = *workload.demand;
  if (demand.refusal) return;
  const auto [entry, is_new] = expected_.try_emplace(workload.demand);
  if (!is_new) return;
  FirstPods& first = entry->second;
  std::vector<Flavors> combinations;
  for (std::size_t index = 0; index < workload.pods.size(); ++index) {
    const Pod& pod = *workload.pods[index];
    if (index == 0 || demand.set_of(index) != demand.set_of(index - 1))
      combinations = combinations_for(demand.set_of(index), demand);
    for (const Flavors& each : combinations) {
      const std::int32_t example = example_for(pod, each);
      if (index == 0 && combinations.size() < kMostCombinations) first.examples.push_back(example);
    }
    if (std::cmp_equal(first.count, index) && pod.pod_template == workload.pods.front()->pod_template &&
        (index == 0 || !Session::tells_apart(pod, around_.solver.config())))
      ++first.count;
  }
}

bool Placer::lacks_room(const QueuedWorkload& workload) {
  const FirstPods* first = find_in(expected_, workload.demand);
  return first != nullptr && !first->examples.empty() && std::ranges::none_of(first->examples, [&](std::int32_t each) {
           return session().may_fit(each, first->count);
         });
}

void Placer::reset() {
  session_.reset();
  examples_.clear();
  flavored_.clear();
  example_ids_.clear();
  expected_.clear();
}

Placer::Requests Placer::requests_for(const QueuedWorkload& workload, const Assignment& assignment) {
  const Demand& demand = *workload.demand;
  Requests requests;
  requests.reserve(workload.pods.size());
  for (const Pod* pod : workload.pods) {
    const bool is_like_last = !requests.empty() && requests.back().pod->pod_template == pod->pod_template &&
                              !Session::tells_apart(*pod, around_.solver.config());
    requests.push_back(
        {pod, is_like_last ? requests.back().example
                           : example_for(*pod, flavors_of_set(demand.set_of(requests.size()), demand, assignment))});
  }
  return requests;
}

Session& Placer::session() {
  if (session_) return *session_;
  session_.emplace(around_.solver, examples_, around_.state, around_.bystanders);
  if (!session_->may_preempt()) return *session_;
  // Only the queues' own policies evict what they have admitted.
  std::vector<PodId> queued;
  for (const auto& [deadline, workload] : admitted_.by_deadline()) {
    for (const Placement& each : workload->placements) {
      around_.state.pods().for_each_on(each.node, [&](PodId id, const BoundPod& bound) {
        if (bound.pod == each.pod) queued.push_back(id);
      });
    }
  }
  session_->protect(queued);
  return *session_;
}

bool Placer::place(const Requests& requests, std::vector<Decision>& decisions) {
  Session& solve = session();
  if (requests.size() > 1) solve.begin_trial();
  decisions = solve.place(requests, true);
  const bool fits = is_whole(decisions);
  if (requests.size() > 1) fits ? solve.keep() : solve.roll_back();
  return fits;
}

std::vector<Decision> Placer::try_out(const Requests& requests) {
  Session& solve = session();
  solve.begin_trial();
  std::vector<Decision> decisions = solve.place(requests, true);
  solve.roll_back();
  return decisions;
}

bool Placer::fits(const Requests& requests) {
  return session().may_fit(requests) && (session().is_plain(requests) || is_whole(try_out(requests)));
}

std::vector<Placement> Placer::placements_of(std::span<const Decision> decisions) const {
  std::vector<Placement> placements;
  placements.reserve(decisions.size());
  for (const Decision& each : decisions) {
    if (!each.failure) placements.push_back({each.pod, around_.state.nodes().find_slot(each.node)});
  }
  return placements;
}

/// The pods of a simulated job are all one object, so the state cannot find them by address alone.
PodId Placer::id_of(const Placement& placement) const {
  const BoundPods& pods = around_.state.pods();
  PodId id = pods.first_on(placement.node);
  while (pods.at(id).pod != placement.pod) id = pods.at(id).next_on_node;
  return id;
}

void Placer::take_off(std::span<const Placement> placements) {
  ClusterState& state = around_.state;
  for (const Placement& each : placements) {
    state.remove_pod(id_of(each));
    if (each.pod->spec().claims.empty()) continue;
    std::vector<ClaimChange>& back = released_[each.pod] = {};
    for (const ClaimChange& change : state.claims().release(*each.pod)) {
      back.push_back({change.key, state.claims().find(change.key)});
      state.change_claim(change);
    }
  }
}

void Placer::put_on(std::span<const Placement> placements) {
  ClusterState& state = around_.state;
  for (auto each = placements.rbegin(); each != placements.rend(); ++each) {
    state.place(*each->pod, state.footprint(*each->pod), each->node);
    if (const std::vector<ClaimChange>* back = find_in(released_, each->pod)) {
      for (const ClaimChange& change : *back) state.change_claim(change);
    }
  }
}

}  // namespace berth::queue
