#include "host/rules/victims.h"

#include "host/rules/extensions.h"

namespace berth {

bool is_more_important(const Pod& a, const Pod& b) {
  if (a.pod_template->priority != b.pod_template->priority) return a.pod_template->priority > b.pod_template->priority;
  if (a.started != b.started) return a.started < b.started;
  return goes_first_by_name(&a, &b);
}

EvictionCost Eviction::cost() const {
  EvictionCost cost{
      .violations = violations, .gangs_past_one = std::max(broken_gangs - 1, 0), .breaks_a_gang = broken_gangs > 0};
  std::vector<const Pod*> all = victims;
  for (const GangMember& each : other_members) all.push_back(each.pod);
  if (!other_members.empty())
    std::ranges::iter_swap(all.begin(), std::ranges::min_element(
                                            all, [](const Pod* a, const Pod* b) { return is_more_important(*a, *b); }));
  for (const Pod* victim : all) cost.add_victims(victim->pod_template->priority, victim->started);
  return cost;
}

bool is_making_way(const Pod& pod, std::int32_t priority) {
  return pod.terminating && pod.preempted && pod.pod_template->priority < priority;
}

std::optional<Eviction> choose_eviction(const Pod& pod, std::vector<Eviction> candidates, const SchedulerConfig& config,
                                        const std::function<bool(Eviction&)>& review) {
  if (config.extends(pod.spec())) {
    if (!config.extender_calls) throw AttemptError(Outcome::kNotModelled, kExtenderNotCalled);
    std::ranges::sort(candidates, {}, [](const Eviction& each) { return each.node->name.text(); });
    config.extender_calls->preempt(pod, candidates);
    for (Eviction& each : std::exchange(candidates, {})) {
      if (review(each)) candidates.push_back(std::move(each));
    }

    // kube-scheduler would ask the filters only after the victims had gone, and perhaps in vain.
    std::vector<const Node*> nodes;
    nodes.reserve(candidates.size());
    for (const Eviction& each : candidates) nodes.push_back(each.node);
    for (const Verdict& rejected : config.extender_calls->filter(pod, nodes)) {
      std::erase_if(candidates, [&](const Eviction& each) { return each.node == rejected.node; });
    }
  }
  if (candidates.empty()) return std::nullopt;
  return std::move(*std::ranges::min_element(
      candidates, {}, [](const Eviction& each) { return std::pair(each.cost(), each.node->name.text()); }));
}

}  // namespace berth
