#include "host/reference/preemption.h"

namespace berth::reference {
namespace {

struct PodInfo {
  const Pod* pod;
  std::vector<std::int32_t> covering;

  std::span<const std::int32_t> budgets() const { return covering; }
};

/// A copy of a node. The pods that are moved off it come back when it ends.
class NodeInfoTrial {
 public:
  NodeInfoTrial(Attempt& attempt, NodeInfo node_info) : attempt_(attempt), node_info_(std::move(node_info)) {}
  NodeInfoTrial(const NodeInfoTrial&) = delete;
  NodeInfoTrial& operator=(const NodeInfoTrial&) = delete;
  ~NodeInfoTrial() {
    for (const Pod* pod : absent_) attempt_.move(node_info_, *pod, 1);
  }

  void move(const PodInfo& info, int pods) {
    attempt_.move(node_info_, *info.pod, pods);
    if (std::erase(absent_, info.pod) == 0) absent_.push_back(info.pod);
  }
  Objections objections() { return attempt_.objections(node_info_); }
  bool passes() { return objections().empty(); }

 private:
  Attempt& attempt_;
  NodeInfo node_info_;
  std::vector<const Pod*> absent_;
};

/// Otherwise it counts the reason.
std::optional<Eviction> eviction_from(const Snapshot& snapshot, const NodeInfo& node_info, const Pod& pod,
                                      Attempt& attempt, NoPreemption& why) {
  Eviction eviction{node_info.node.get()};
  for (const Resident& each : node_info.residents) {
    if (!each.is_new && each.pod->pod_template->priority < pod.pod_template->priority)
      eviction.potential_victims.push_back(each.pod);
  }
  if (eviction.potential_victims.empty()) {
    why.rejections.add(Reason::kNoVictims, 1);
    return std::nullopt;
  }
  std::ranges::sort(eviction.potential_victims, [](const Pod* a, const Pod* b) { return is_more_important(*a, *b); });
  std::vector<PodInfo> potential_victims;
  for (const Pod* each : eviction.potential_victims) potential_victims.push_back({each, budgets_of(snapshot, *each)});

  NodeInfoTrial trial(attempt, node_info);
  const std::optional<VictimChoice> choice =
      choose_victims<NodeInfoTrial, PodInfo>(trial, potential_victims, snapshot.disruptions_allowed);
  if (!choice) {
    why.rejections.add(trial.objections());
    return std::nullopt;
  }
  if (choice->victims.empty()) {
    why.note_needs_no_victim(node_info.node->name);
    return std::nullopt;
  }
  for (const std::int32_t place : choice->victims) eviction.victims.push_back(eviction.potential_victims[place]);
  eviction.violations = choice->violations;
  return eviction;
}

bool awaits_victims(const Snapshot& snapshot, const NodeInfo& node_info, const Pod& pod) {
  return node_info.node->name == pod.nominated && std::ranges::count(snapshot.nominees, &pod) > 0 &&
         std::ranges::any_of(node_info.residents, [&](const Resident& each) {
           return is_making_way(*each.pod, pod.pod_template->priority);
         });
}

}  // namespace

std::vector<std::int32_t> budgets_of(const Snapshot& snapshot, const Pod& pod) {
  std::vector<std::int32_t> places;
  for (std::int32_t place = 0; place < std::ssize(snapshot.cluster->budgets); ++place) {
    if (snapshot.cluster->budgets[place].covers(pod)) places.push_back(place);
  }
  return places;
}

std::variant<Eviction, NoPreemption> find_room(const Snapshot& snapshot, const Pod& pod, Attempt& attempt,
                                               const std::vector<Objections>& objections,
                                               const SchedulerConfig& config) {
  if (!pod.pod_template->may_preempt) return NoPreemption{NoPreemption::Cause::kNever};
  NoPreemption why{.rejections = {static_cast<std::int32_t>(snapshot.node_infos.size())}};
  std::vector<Eviction> candidates;
  for (std::size_t index = 0; index < snapshot.node_infos.size(); ++index) {
    const NodeInfo& node_info = snapshot.node_infos[index];
    if (!are_resolvable(objections[index])) {
      why.rejections.add(Reason::kPreemptionUnhelpful, 1);
    } else if (awaits_victims(snapshot, node_info, pod)) {
      return NoPreemption{NoPreemption::Cause::kAwaitsVictims};
    } else if (std::optional<Eviction> eviction = eviction_from(snapshot, node_info, pod, attempt, why)) {
      candidates.push_back(std::move(*eviction));
    }
  }
  if (candidates.empty()) return why;

  const auto makes_room = [&](const Eviction& eviction) {
    NodeInfoTrial trial(attempt, *std::ranges::find(snapshot.node_infos, eviction.node,
                                                    [](const NodeInfo& node_info) { return node_info.node.get(); }));
    for (const Pod* victim : eviction.victims) trial.move({victim}, -1);
    return trial.passes();
  };
  if (std::optional<Eviction> chosen = choose_eviction(pod, std::move(candidates), config, makes_room))
    return std::move(*chosen);
  return NoPreemption{NoPreemption::Cause::kExtendersRefused};
}

}  // namespace berth::reference
