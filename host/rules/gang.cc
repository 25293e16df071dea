#include "host/rules/gang.h"

#include <fmt/format.h>

#include "host/base/find_in.h"
#include "host/model/requests.h"
#include "host/rules/pre_filter.h"

namespace berth {
namespace {

/// The first resource of which the nodes together have less than minResources, the members' own share aside.
Symbol first_lacking(const Gang& gang, const GangTarget& target) {
  for (const auto& [name, wanted] : gang.min_resources) {
    Quantity::Thousandths free = target.total_free(name);
    for (const GangMember& each : target.members_of(gang))
      free += total_requests(each.pod->spec(), RequestUse::kHeld).get(name).amount(name);
    if (free < wanted.amount(name)) return name;
  }
  return {};
}

/// `gang` is null if the PodGroup is missing.
FailurePtr reason_not_to_try(const Gang* gang, const Pod& member, const GangTarget& target) {
  const std::string_view name = member.pod_template->gang.text();
  if (gang == nullptr)
    return make_failure(Outcome::kWaiting, fmt::format("waiting for PodGroup \"{}\", which was not found", name));
  if (!gang->unmodelled_field.empty())
    return not_modelled(fmt::format("gang {} has {}", name, gang->unmodelled_field.text()));
  const Symbol lacking = first_lacking(*gang, target);
  if (lacking.empty()) return nullptr;
  return make_failure(Outcome::kUnschedulable,
                      fmt::format("gang {} has minResources of {} {}, and the cluster has less free", name,
                                  gang->min_resources.get(lacking).to_string(), lacking.text()));
}

class GangPlacer {
 public:
  GangPlacer(const GangOrder& order, GangOrder::Turn turn, const SchedulerConfig& config, GangTarget& target)
      : members_(slice<const Pod* const>(order.pods, turn.members)),
        first_(turn.members.begin),
        gang_(*turn.gang),
        config_(config),
        target_(target),
        running_(target.members_of(gang_)) {}

  std::vector<Decision> place() && {
    if (gang_.topology_key.empty()) {
      if (!try_members({}, 0)) fail("");
    } else {
      place_in_a_domain();
    }
    return std::move(decisions_);
  }

 private:
  /// Keeps the placements if there are at least `goal` and the gang has its minimum.
  bool try_members(const AttemptLimits& terms, std::int64_t goal) {
    decisions_.clear();
    fitted_ = 0;
    target_.begin_trial();
    for (std::int32_t index = 0; index < std::ssize(members_) && fitted_ + std::ssize(members_) - index >= goal;
         ++index) {
      if (!decisions_.emplace_back(target_.attempt(first_ + index, terms)).failure) ++fitted_;
    }
    const std::vector<GangMember> placed = target_.members_of(gang_);
    short_role_ = fitted_ >= goal ? gang_.short_role(placed) : Symbol();
    const bool stays = fitted_ >= goal && gang_.has_minimum(placed);
    stays ? target_.keep() : target_.roll_back();
    return stays;
  }

  /// Those that the running members leave open, by room and then by name.
  std::vector<GangDomain> open_domains() const {
    const Symbol key = gang_.topology_key;
    absl::flat_hash_set<Symbol> occupied;
    for (const GangMember& each : running_) {
      if (const Symbol* value = each.node->labels.find(key)) occupied.insert(*value);
    }
    std::vector<GangDomain> domains = target_.domains(key, first_);
    if (!occupied.empty())
      std::erase_if(domains, [&](const GangDomain& each) { return !occupied.contains(each.value); });
    std::ranges::stable_sort(domains, {}, &GangDomain::room);
    return domains;
  }

  /// A domain for every member is better than one for the minimum, and either is better than evicting.
  void place_in_a_domain() {
    const std::vector<GangDomain> domains = open_domains();
    const PodTemplate& first = *members_.front()->pod_template;
    const auto unlike = std::ranges::count_if(members_, [&](const Pod* each) { return each->spec() != *first.spec; });
    const auto outranks = [&](const Pod* each) { return each->pod_template->priority > first.priority; };
    const bool first_evicts_most = std::ranges::none_of(members_, outranks);
    const auto try_domains = [&](std::int64_t goal, bool may_preempt) {
      return std::ranges::any_of(domains, [&](const GangDomain& domain) {
        const AttemptLimits limits{&domain, may_preempt};
        const bool is_too_small =
            (!may_preempt || first_evicts_most) && target_.most_that_fit(first_, limits) + unlike < goal;
        return !is_too_small && try_members(limits, goal);
      });
    };
    const std::int64_t all = std::ssize(members_);
    const std::int64_t needed = std::max<std::int64_t>(gang_.min_members - gang_.succeeded() - std::ssize(running_), 1);
    if (needed <= all && (try_domains(all, false) || (needed < all && try_domains(needed, false)) ||
                          (target_.lowest_priority() < first.priority && try_domains(needed, true)))) {
      return;
    }
    const GangDomain none{gang_.topology_key};
    const GangDomain& roomiest = domains.empty() ? none : *std::ranges::max_element(domains, {}, &GangDomain::room);
    if (try_members({&roomiest}, 0)) return;
    const std::string_view key = gang_.topology_key.text();
    fail(domains.empty() ? fmt::format(", as no node has the label {}", key)
                         : fmt::format(" in {}={}, the domain with the most room", key, roomiest.value.text()));
  }

  void fail(std::string_view where) {
    Failure failure{Outcome::kUnschedulable,
                    fmt::format("gang {} needs {} pods: {} running, {} of {} pending fitted{}", gang_.name.text(),
                                gang_.min_members, running_.size(), fitted_, members_.size(), where)};
    if (!short_role_.empty())
      failure.message += fmt::format(", too few for the {} that task {} needs", gang_.min_by_role.get(short_role_),
                                     short_role_.text());
    const auto stopper = std::ranges::find_if(decisions_, [](const Decision& each) { return each.failure != nullptr; });
    if (stopper == decisions_.end()) {
      failure.message += ", and it has no other members";
    } else {
      const Failure& own = *stopper->failure;
      if (own.outcome != Outcome::kGated && !stopper->pod->pod_template->refusal) failure.outcome = own.outcome;
      failure.message += fmt::format("; {} was stopped by: ", stopper->pod->name);
      failure.cause_size = failure.message.size() + own.cause_begin + own.cause().size();
      failure.message += own.message;
    }
    for (const Decision& each : decisions_) {
      if (!each.failure) continue;
      failure.reasons |= each.failure->reasons;
      failure.keeps_nomination |= each.failure->keeps_nomination;
    }
    const auto shared = std::make_shared<const Failure>(std::move(failure));
    for (Decision& each : decisions_) {
      if (!each.pod->spec().gated && !each.pod->pod_template->refusal) each = {each.pod, {}, shared};
    }
  }

  std::span<const Pod* const> members_;
  std::int32_t first_;
  const Gang& gang_;
  const SchedulerConfig& config_;
  GangTarget& target_;
  std::vector<GangMember> running_;
  Symbol short_role_;  ///< The one that lacked its minimum in the last try, if any.
  std::vector<Decision> decisions_;
  std::int64_t fitted_ = 0;
};

}  // namespace

GangOrder::GangOrder(std::span<const Pod* const> queue, const Gangs& gangs) {
  const auto gang_of = [&](const Pod* pod) {
    return find_in(gangs, {pod->pod_template->name_space, pod->pod_template->gang});
  };
  const auto stands_alone = [&](const Pod* pod) {
    return pod->pod_template->gang.empty() || (gang_of(pod) != nullptr && gang_of(pod)->asks_nothing());
  };
  absl::flat_hash_map<std::pair<Symbol, Symbol>, std::vector<const Pod*>> members;
  for (const Pod* pod : queue) {
    if (!stands_alone(pod)) members[{pod->pod_template->name_space, pod->pod_template->gang}].push_back(pod);
  }
  pods.reserve(queue.size());
  for (const Pod* pod : queue) {
    if (members.empty() || stands_alone(pod)) {
      pods.push_back(pod);
    } else if (const auto& all = members[{pod->pod_template->name_space, pod->pod_template->gang}];
               all.front() == pod) {
      const auto begin = static_cast<std::int32_t>(pods.size());
      pods.insert(pods.end(), all.begin(), all.end());
      turns.push_back({{begin, static_cast<std::int32_t>(pods.size())}, gang_of(pod)});
    }
  }
}

Range GangOrder::turn_of(std::int32_t position) const {
  const auto found = std::ranges::find_if(
      turns, [&](const Turn& each) { return each.members.begin <= position && position < each.members.end; });
  return found != turns.end() ? found->members : Range{position, position + 1};
}

std::vector<Decision> place_gang(const GangOrder& order, GangOrder::Turn turn, const SchedulerConfig& config,
                                 GangTarget& target) {
  const auto members = slice<const Pod* const>(order.pods, turn.members);
  const FailurePtr waiting = reason_not_to_try(turn.gang, *members.front(), target);
  if (!waiting) return GangPlacer(order, turn, config, target).place();
  std::vector<Decision> decisions;
  decisions.reserve(members.size());
  for (const Pod* pod : members) decisions.push_back({pod, {}, pod->spec().gated ? gated_failure() : waiting});
  return decisions;
}

}  // namespace berth
