#include "host/reference/preemption.h"

#include "host/rules/gang_victims.h"

namespace berth::reference {
namespace {

/// A copy of a node. The pods that are moved off it come back when it ends.
class NodeInfoTrial final : public VictimTrial {
 public:
  NodeInfoTrial(Attempt& attempt, NodeInfo node_info, std::vector<const Pod*> pods)
      : attempt_(attempt), node_info_(std::move(node_info)), pods_(std::move(pods)) {}
  NodeInfoTrial(const NodeInfoTrial&) = delete;
  NodeInfoTrial& operator=(const NodeInfoTrial&) = delete;
  ~NodeInfoTrial() {
    for (const Pod* pod : absent_) attempt_.move(node_info_, *pod, 1);
  }

  void move(std::int32_t place, int pods) override {
    attempt_.move(node_info_, *pods_[place], pods);
    if (std::erase(absent_, pods_[place]) == 0) absent_.push_back(pods_[place]);
  }
  Objections objections() { return attempt_.objections(node_info_); }
  bool passes() override { return objections().empty(); }

 private:
  Attempt& attempt_;
  NodeInfo node_info_;
  std::vector<const Pod*> pods_;
  std::vector<const Pod*> absent_;
};

/// Otherwise it counts the reason.
std::optional<Eviction> eviction_from(const NodeInfo& node_info, const Pod& pod, Attempt& attempt, GangVictims& gangs,
                                      NoPreemption& why) {
  std::vector<const Pod*> potential_victims;
  for (const Resident& each : node_info.residents) {
    if (!each.is_new && each.pod->pod_template->priority < pod.pod_template->priority)
      potential_victims.push_back(each.pod);
  }
  if (potential_victims.empty()) {
    why.rejections.add(Reason::kNoVictims, 1);
    return std::nullopt;
  }
  std::ranges::sort(potential_victims, [](const Pod* a, const Pod* b) { return is_more_important(*a, *b); });

  NodeInfoTrial trial(attempt, node_info, potential_victims);
  std::optional<Eviction> eviction = gangs.choose(*node_info.node, potential_victims, trial);
  if (!eviction) {
    why.note_no_victims_help(node_info.node->name, trial.objections());
    if (why.erring_node == node_info.node->name) why.error = attempt.claims()->error_on(*node_info.node).failure;
  } else if (eviction->victims.empty()) {
    why.note_needs_no_victim(node_info.node->name);
    return std::nullopt;
  }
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
  GangVictims gangs(pod, config.profile_of(pod.spec()),
                    {snapshot.cluster->gangs, [&](const Gang& gang) { return snapshot.members_of(gang); },
                     [&](const Pod& victim) { return budgets_of(snapshot, victim); }, snapshot.disruptions_allowed});
  std::vector<Eviction> candidates;
  for (std::size_t index = 0; index < snapshot.node_infos.size(); ++index) {
    const NodeInfo& node_info = snapshot.node_infos[index];
    if (!are_resolvable(objections[index])) {
      why.rejections.add(Reason::kPreemptionUnhelpful, 1);
    } else if (awaits_victims(snapshot, node_info, pod)) {
      return NoPreemption{NoPreemption::Cause::kAwaitsVictims};
    } else if (std::optional<Eviction> eviction = eviction_from(node_info, pod, attempt, gangs, why)) {
      candidates.push_back(std::move(*eviction));
    }
  }
  if (candidates.empty()) return why;

  const auto review = [&](Eviction& eviction) {
    const auto node_of = [](const NodeInfo& node_info) { return node_info.node.get(); };
    NodeInfoTrial trial(attempt, *std::ranges::find(snapshot.node_infos, eviction.node, node_of), eviction.victims);
    for (std::int32_t place = 0; place < std::ssize(eviction.victims); ++place) trial.move(place, -1);
    return trial.passes() && gangs.complete(eviction);
  };
  if (std::optional<Eviction> chosen = choose_eviction(pod, std::move(candidates), config, review))
    return std::move(*chosen);
  return NoPreemption{NoPreemption::Cause::kExtendersRefused};
}

}  // namespace berth::reference
