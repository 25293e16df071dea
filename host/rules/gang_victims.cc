#include "host/rules/gang_victims.h"

#include "host/base/find_in.h"
#include "host/base/prefetch.h"

namespace berth {
namespace {

struct Candidate {
  std::int32_t place;
  std::vector<std::int32_t> covering;

  std::span<const std::int32_t> budgets() const { return covering; }
};

/// Whether the pod could fit worse on one node for the other's leaving another.
bool leans_on(const Pod& pod, const Profile& profile, const Pod& other) {
  const PodSpec& spec = pod.spec();
  const auto selects = [&](const auto& rule) {
    return rule.selector && rule.selector->matches(other.pod_template->labels);
  };
  const bool shares_namespace = pod.pod_template->name_space == other.pod_template->name_space;
  return std::ranges::any_of(spec.pod_affinity,
                             [&](const auto& each) { return each.required() && !each.repels && selects(each); }) ||
         (shares_namespace &&
          std::ranges::any_of(spec.spread, [&](const auto& each) { return each.hard && selects(each); })) ||
         (shares_namespace && spec.spread.empty() &&
          std::ranges::any_of(profile.default_spread, &SpreadConstraint::hard));
}

}  // namespace

/// Tries one node with one set of candidates after another.
class GangVictims::Search {
 public:
  Search(GangVictims& gangs, const Node& node, std::vector<const Pod*> pods, VictimTrial& trial)
      : gangs_(gangs), node_(node), pods_(std::move(pods)), trial_(trial), is_off_(pods_.size()) {}

  /// As DefaultPreemption would, blind to gangs.
  std::optional<Eviction> among_all() {
    return among([](const Pod& /*pod*/) { return true; }, {});
  }

  /// The members of these gangs go. The others lose only their least important members, as far as they can spare them.
  std::optional<Eviction> breaking(const Broken& broken) {
    std::vector<const Pod*> may_go;
    for (auto each = pods_.rbegin(); each != pods_.rend(); ++each) {
      const Running* running = gangs_.gang_of(**each);
      may_go.push_back(*each);
      if (running != nullptr && !gangs_.survives(*running, may_go)) may_go.pop_back();
    }
    return among([&](const Pod& pod) { return std::ranges::count(may_go, &pod) > 0; }, broken);
  }

  void take_all_off() {
    for (std::int32_t place = 0; place < std::ssize(pods_); ++place) set_off(place, true);
  }

  // For choose_victims().
  void move(const Candidate& candidate, int pods) { set_off(candidate.place, pods < 0); }
  bool passes() { return trial_.passes(); }

 private:
  void set_off(std::int32_t place, bool is_off) {
    if (is_off_[place] != is_off) trial_.move(place, is_off ? -1 : 1);
    is_off_[place] = is_off;
  }

  template <class MayGo>
  std::optional<Eviction> among(const MayGo& may_go, const Broken& broken) {
    std::vector<Candidate> candidates;
    for (std::int32_t place = 0; place < std::ssize(pods_); ++place) {
      const bool must_go = std::ranges::count(broken, gangs_.gang_of(*pods_[place])) > 0;
      set_off(place, must_go);
      if (!must_go && may_go(*pods_[place])) candidates.push_back({place, gangs_.around_.budgets_of(*pods_[place])});
    }
    const std::optional<VictimChoice> choice =
        choose_victims<Search, Candidate>(*this, candidates, gangs_.around_.allowed);
    if (!choice) return std::nullopt;
    Eviction eviction{&node_, pods_, {}, choice->violations};
    for (std::size_t place = 0; place < pods_.size(); ++place) {
      if (is_off_[place]) eviction.victims.push_back(pods_[place]);
    }
    return eviction;
  }

  GangVictims& gangs_;
  const Node& node_;
  std::vector<const Pod*> pods_;
  VictimTrial& trial_;
  std::vector<bool> is_off_;
};

bool is_bound_to_others(const Pod& pod, const Gangs& gangs) {
  const Gang* gang = pod.pod_template->gang.empty() || pod.terminating ? nullptr : find_in(gangs, gang_key(pod));
  return gang != nullptr && (gang->min_members > 1 || gang->is_disrupted_whole);
}

bool GangVictims::may_evict(const GangMember& member) const {
  return !member.is_new && member.pod->pod_template->priority < preemptor_.pod_template->priority &&
         gang_key(*member.pod) != gang_key(preemptor_) && !leans_on(preemptor_, profile_, *member.pod);
}

const GangVictims::Running* GangVictims::gang_of(const Pod& pod) {
  if (around_.gangs.empty() || !is_bound_to_others(pod, around_.gangs)) return nullptr;
  const auto [entry, is_new] = running_.try_emplace(gang_key(pod));
  if (is_new) {
    const Gang& gang = around_.gangs.at(gang_key(pod));
    std::vector<GangMember> members = around_.members_of(gang);
    std::ranges::sort(members,
                      [](const GangMember& a, const GangMember& b) { return is_more_important(*a.pod, *b.pod); });
    const bool may_go_whole = std::ranges::all_of(members, [this](const GangMember& each) { return may_evict(each); });
    entry->second = {&gang, std::move(members), may_go_whole};
  }
  return &entry->second;
}

bool GangVictims::survives(const Running& running, std::span<const Pod* const> victims) const {
  const GangKey key{running.gang->name_space, running.gang->name};
  // Its own gang is about to count on each of them.
  if (running.gang->is_disrupted_whole || key == gang_key(preemptor_)) return false;
  std::vector<GangMember> left = running.members;
  std::erase_if(left, [&](const GangMember& each) { return std::ranges::count(victims, each.pod) > 0; });
  return running.gang->has_minimum(left);
}

GangVictims::Broken GangVictims::broken_by(std::span<const Pod* const> victims) {
  Broken broken;
  for (const Pod* victim : victims) {
    const Running* running = gang_of(*victim);
    if (running != nullptr && std::ranges::count(broken, running) == 0 && !survives(*running, victims))
      broken.push_back(running);
  }
  return broken;
}

bool GangVictims::complete(Eviction& eviction) {
  const Broken broken = broken_by(eviction.victims);
  eviction.other_members.clear();
  eviction.broken_gangs = static_cast<std::int32_t>(broken.size());
  if (broken.empty()) return true;
  if (!std::ranges::all_of(broken, &Running::may_go_whole)) return false;
  std::vector<Candidate> all;
  for (const Pod* victim : eviction.victims) all.push_back({0, around_.budgets_of(*victim)});
  for (const Running* running : broken) {
    for (const GangMember& member : running->members) {
      if (member.node == eviction.node && std::ranges::count(eviction.victims, member.pod) > 0) continue;
      eviction.other_members.push_back(member);
      all.push_back({0, around_.budgets_of(*member.pod)});
    }
  }
  eviction.violations = static_cast<std::int32_t>(find_violating<Candidate>(all, around_.allowed).size());
  return true;
}

std::optional<Eviction> GangVictims::choose(const Node& node, std::vector<const Pod*> potential_victims,
                                            VictimTrial& trial) {
  // Each would otherwise be waited for in turn, since running pods are seldom read.
  for (const Pod* each : potential_victims) prefetch(each->pod_template.get());
  Search search(*this, node, std::move(potential_victims), trial);
  std::optional<Eviction> blind = search.among_all();
  const Broken by_default = blind ? broken_by(blind->victims) : Broken{};
  if (by_default.empty()) return blind;

  Broken breakable;
  for (const Pod* each : blind->potential_victims) {
    const Running* running = gang_of(*each);
    if (running != nullptr && running->may_go_whole && std::ranges::count(breakable, running) == 0)
      breakable.push_back(running);
  }
  std::optional<Eviction> best;
  const auto consider = [&](const Broken& broken) {
    std::optional<Eviction> eviction = search.breaking(broken);
    if (!eviction || !complete(*eviction)) return false;
    if (!best || eviction->cost() < best->cost()) best = std::move(eviction);
    return true;
  };
  consider({});
  for (const Running* each : breakable) consider({each});
  // No one gang makes room. Start with all of them, and spare each that can be, the most important first.
  if (breakable.size() > 1 && (!best || best->violations > 0) && consider(breakable)) {
    for (const Running* spared : Broken(breakable)) {
      Broken fewer = breakable;
      fewer.erase(std::ranges::find(fewer, spared));
      if (consider(fewer)) breakable = std::move(fewer);
    }
  }
  if (!best) search.take_all_off();
  return best;
}

}  // namespace berth
