#include "host/reference/preemption.h"

namespace berth::reference {
namespace {

struct Tenant {
  const Pod* pod;
  std::vector<std::int32_t> covering;

  std::span<const std::int32_t> budgets() const { return covering; }
};

/// A copy of a host. The pods that are moved off it come back when it ends.
class HostTrial {
 public:
  HostTrial(Attempt& attempt, Host host) : attempt_(attempt), host_(std::move(host)) {}
  HostTrial(const HostTrial&) = delete;
  HostTrial& operator=(const HostTrial&) = delete;
  ~HostTrial() {
    for (const Pod* pod : absent_) attempt_.move(host_, *pod, 1);
  }

  void move(const Tenant& tenant, int pods) {
    attempt_.move(host_, *tenant.pod, pods);
    if (std::erase(absent_, tenant.pod) == 0) absent_.push_back(tenant.pod);
  }
  Objections objections() { return attempt_.objections(host_); }
  bool passes() { return objections().empty(); }

 private:
  Attempt& attempt_;
  Host host_;
  std::vector<const Pod*> absent_;
};

/// Otherwise it counts the reason.
std::optional<Eviction> eviction_from(const World& world, const Host& host, const Pod& pod, Attempt& attempt,
                                      NoPreemption& why) {
  Eviction eviction{host.node.get()};
  for (const Resident& each : host.residents) {
    if (!each.is_new && each.pod->from->priority < pod.from->priority) eviction.tenants.push_back(each.pod);
  }
  if (eviction.tenants.empty()) {
    why.rejections.add(Reason::kNoVictims, 1);
    return std::nullopt;
  }
  std::ranges::sort(eviction.tenants, [](const Pod* a, const Pod* b) { return is_more_important(*a, *b); });
  std::vector<Tenant> tenants;
  for (const Pod* each : eviction.tenants) tenants.push_back({each, budgets_of(world, *each)});

  HostTrial trial(attempt, host);
  const std::optional<VictimChoice> choice =
      choose_victims<HostTrial, Tenant>(trial, tenants, world.disruptions_allowed);
  if (!choice) {
    why.rejections.add(trial.objections());
    return std::nullopt;
  }
  if (choice->victims.empty()) {
    why.note_needs_no_victim(host.node->name);
    return std::nullopt;
  }
  for (const std::int32_t place : choice->victims) eviction.victims.push_back(eviction.tenants[place]);
  eviction.violations = choice->violations;
  return eviction;
}

bool awaits_victims(const World& world, const Host& host, const Pod& pod) {
  return host.node->name == pod.nominated && std::ranges::count(world.nominees, &pod) > 0 &&
         std::ranges::any_of(host.residents,
                             [&](const Resident& each) { return is_making_way(*each.pod, pod.from->priority); });
}

}  // namespace

std::vector<std::int32_t> budgets_of(const World& world, const Pod& pod) {
  std::vector<std::int32_t> places;
  for (std::int32_t place = 0; place < std::ssize(world.cluster->budgets); ++place) {
    if (world.cluster->budgets[place].covers(pod)) places.push_back(place);
  }
  return places;
}

std::variant<Eviction, NoPreemption> find_room(const World& world, const Pod& pod, Attempt& attempt,
                                               const std::vector<Objections>& objections,
                                               const SchedulerConfig& config) {
  if (!pod.from->may_preempt) return NoPreemption{NoPreemption::Cause::kNever};
  NoPreemption why{.rejections = {static_cast<std::int32_t>(world.hosts.size())}};
  std::vector<Eviction> candidates;
  for (std::size_t index = 0; index < world.hosts.size(); ++index) {
    const Host& host = world.hosts[index];
    if (!are_resolvable(objections[index])) {
      why.rejections.add(Reason::kPreemptionUnhelpful, 1);
    } else if (awaits_victims(world, host, pod)) {
      return NoPreemption{NoPreemption::Cause::kAwaitsVictims};
    } else if (std::optional<Eviction> eviction = eviction_from(world, host, pod, attempt, why)) {
      candidates.push_back(std::move(*eviction));
    }
  }
  if (candidates.empty()) return why;

  const auto makes_room = [&](const Eviction& eviction) {
    HostTrial trial(attempt,
                    *std::ranges::find(world.hosts, eviction.node, [](const Host& host) { return host.node.get(); }));
    for (const Pod* victim : eviction.victims) trial.move({victim}, -1);
    return trial.passes();
  };
  if (std::optional<Eviction> chosen = choose_eviction(pod, std::move(candidates), config, makes_room))
    return std::move(*chosen);
  return NoPreemption{NoPreemption::Cause::kExtendersRefused};
}

}  // namespace berth::reference
