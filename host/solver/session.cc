#include "host/solver/session.h"

#include "host/solver/filters/routes.h"
#include "host/solver/place_in_order.h"

namespace berth {
namespace {

std::vector<const Pod*> start_with(std::span<const Pod* const> examples, std::span<const Pod* const> bystanders,
                                   ClusterState& state) {
  state.prepare();
  std::vector<const Pod*> pods(examples.begin(), examples.end());
  pods.insert(pods.end(), bystanders.begin(), bystanders.end());
  return pods;
}

}  // namespace

Session::Session(const Solver& solver, std::span<const Pod* const> examples, ClusterState& state,
                 std::span<const Pod* const> bystanders)
    : state_(state),
      pods_(start_with(examples, bystanders, state)),
      queue_(pods_, state, solver.config_, {next_id(bystanders), false}),
      reserve_(solver.reserve_for(pods_, queue_, state, false)),
      lowest_victim_(state.lowest_priority()) {
  for (const Pod* each : examples) {
    if (each->pod_template->may_preempt) highest_priority_ = std::max(highest_priority_, each->pod_template->priority);
  }
}

bool Session::tells_apart(const Pod& pod, const SchedulerConfig& config) {
  return host_filter_traits(*pod.pod_template) || config.extends(pod.spec()) || config.has_custom_plugins();
}

void Session::protect(std::span<const PodId> pods) {
  for (const PodId id : pods) state_.count_as_new(id);
  lowest_victim_ = INT32_MAX;
  state_.pods().for_each([this](PodId /*id*/, const BoundPod& each) {
    if (each.placed_in_solve != state_.solve_number())
      lowest_victim_ = std::min(lowest_victim_, each.pod->pod_template->priority);
  });
}

bool Session::could_evict(std::int32_t example) const {
  if (!may_preempt()) return false;
  const PodTemplate& pod = *pods_[example]->pod_template;
  return pod.may_preempt && pod.priority > lowest_victim_;
}

bool Session::may_fit(std::int32_t example, std::int64_t pods) {
  return !queue_[example].refusal && (could_evict(example) || room_.has_room(queue_[example].shape, pods));
}

bool Session::may_fit(Requests requests) {
  if (std::ranges::any_of(requests, [this](const Request& each) { return could_evict(each.example); })) return true;
  for (std::size_t first = 0, end = 0; first < requests.size(); first = end) {
    const EncodedPod& encoded = queue_[requests[first].example];
    const auto is_alike = [&](const EncodedPod& other) {
      return other.refusal == encoded.refusal && other.shape == encoded.shape;
    };
    while (end < requests.size() && is_alike(queue_[requests[end].example])) ++end;
    if (!may_fit(requests[first].example, static_cast<std::int64_t>(end - first))) return false;
  }
  return true;
}

bool Session::is_plain(Requests requests) const {
  return std::ranges::all_of(requests, [&](const Request& each) {
    const EncodedPod& encoded = queue_[each.example];
    return !encoded.refusal && !encoded.needs_host_filters && !could_evict(each.example) &&
           encoded.shape == queue_[requests.front().example].shape &&
           std::ranges::none_of(queue_.rules(encoded.rules).terms, &TopologyTerm::filters);
  });
}

Decision Session::attempt(std::int32_t position, const AttemptLimits& terms) {
  const auto [pod, example] = under_way_[position];
  return reserve_.attempt_as(example, *pod, next_id(under_way_) - position, terms);
}

std::vector<Decision> Session::place(Requests requests, bool stops) {
  if (std::ranges::any_of(requests, [](const Request& each) { return !each.pod->pod_template->gang.empty(); }))
    return place_with_gangs(requests);
  under_way_ = requests;
  std::vector<Decision> decisions;
  decisions.reserve(requests.size());
  OrdinalOrder ordinals;
  for (const Request& each : requests) {
    if (decisions.emplace_back(ordinals.attempt(*each.pod, next_id(decisions), *this)).failure && stops) break;
  }
  return decisions;
}

std::vector<Decision> Session::place_with_gangs(Requests requests) {
  std::vector<const Pod*> pods;
  absl::flat_hash_map<const Pod*, std::int32_t> examples;
  for (const auto [pod, example] : requests) examples.emplace(pods.emplace_back(pod), example);
  const GangOrder order(pods, state_.gangs());
  std::vector<Request> ordered;
  ordered.reserve(requests.size());
  for (const Pod* pod : order.pods) ordered.push_back({pod, examples.at(pod)});
  under_way_ = ordered;
  return place_in_order(order, next_id(ordered), reserve_.context().config, *this, [](std::int32_t /*position*/) {});
}

}  // namespace berth
