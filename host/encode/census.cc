#include "host/encode/census.h"

namespace berth {
namespace {

/// The key of the counter of a port's users on all addresses together.
HostPort on_every_address(HostPort port) {
  port.address = {};
  return port;
}

}  // namespace

CounterId Census::new_counter() {
  logs_.emplace_back();
  return next_id(logs_) - 1;
}

CounterId Census::port_counter(const HostPort& port) {
  const auto [entry, is_new] = port_counters_.try_emplace(port);
  if (is_new) entry->second = new_counter();
  return entry->second;
}

absl::InlinedVector<CounterId, 2> Census::conflicting_with(const HostPort& port) {
  if (port.address == names::kAnyAddress) return {port_counter(on_every_address(port))};
  return {port_counter(port), port_counter({names::kAnyAddress, port.protocol, port.port})};
}

Census::Counters Census::held_counters(const PodTemplate& pod) {
  Counters held;
  for (const HostPort& port : pod.spec->host_ports) {
    held.push_back(port_counter(port));
    held.push_back(port_counter(on_every_address(port)));
  }
  for (const AffinityTerm& term : pod.spec->pod_affinity) {
    if (std::optional<PodMatcher> matcher = PodMatcher::of_running(term, pod.name_space)) {
      held.push_back(
          watch({.all_of = {std::move(*matcher)}, .term = HeldTerm{term.topology_key, term.repels, term.weight}}));
    }
  }
  return held;
}

CohortId Census::cohort(const TemplatePtr& pod, bool terminating) {
  Counters held = held_counters(*pod);
  const std::size_t hash = absl::HashOf(pod->name_space, pod->labels, terminating, held);
  const CohortId id = cohort_ids_.find_or_add(hash, next_id(cohorts_), [&](CohortId other) {
    const Cohort& known = cohorts_[other];
    return known.pod->name_space == pod->name_space && known.pod->labels == pod->labels &&
           known.terminating == terminating && known.held == held;
  });
  if (id == next_id(cohorts_)) {
    Cohort& added = cohorts_.emplace_back(Cohort{pod, terminating, std::move(held)});
    for (const std::int32_t watcher : index_.add_labels(id, pod->name_space, pod->labels)) {
      link_if_matching(watchers_[watcher], added);
    }
  }
  return id;
}

void Census::record(CohortId cohort, Arrival arrival) {
  Cohort& members = cohorts_[cohort];
  members.log.push_back(arrival);
  for (const CounterId counter : members.held) logs_[counter].push_back(arrival);
  for (const CounterId counter : members.matched) logs_[counter].push_back(arrival);
}

void Census::record(const HostPort& port, Arrival arrival) {
  for (const CounterId counter : {port_counter(port), port_counter(on_every_address(port))})
    logs_[counter].push_back(arrival);
}

CounterId Census::matching(std::vector<PodMatcher> all_of, bool skips_terminating) {
  return watch({std::move(all_of), skips_terminating});
}

CounterId Census::watch(Watcher watcher) {
  const auto identity = [](const Watcher& each) {
    const HeldTerm term = each.term.value_or(HeldTerm{});
    return std::tuple(std::tie(each.all_of), each.skips_terminating, term.topology_key, term.repels, term.weight);
  };
  const std::int32_t id =
      watcher_ids_.find_or_add(absl::HashOf(identity(watcher)), next_id(watchers_),
                               [&](std::int32_t other) { return identity(watchers_[other]) == identity(watcher); });
  if (id < next_id(watchers_)) return watchers_[id].counter;

  watcher.counter = new_counter();
  if (watcher.term) watcher.term->holders = watcher.counter;
  for (const PodMatcher& matcher : watcher.all_of) {
    selects_namespaces_ |= matcher.namespace_selector && !matcher.namespace_selector->empty();
  }
  for (const CohortId cohort : index_.add_selector(id, watcher.all_of.front()))
    link_if_matching(watcher, cohorts_[cohort]);
  return watchers_.emplace_back(std::move(watcher)).counter;
}

void Census::link_if_matching(const Watcher& watcher, Cohort& cohort) {
  if (watcher.skips_terminating && cohort.terminating) return;
  for (const PodMatcher& matcher : watcher.all_of) {
    if (!matcher.matches(*cohort.pod, matcher.namespace_selector ? namespaces_->of(cohort.pod->name_space) : Labels{}))
      return;
  }
  if (watcher.term) {
    cohort.matched_terms.push_back(*watcher.term);
  } else {
    cohort.matched.push_back(watcher.counter);
    logs_[watcher.counter].insert(logs_[watcher.counter].end(), cohort.log.begin(), cohort.log.end());
  }
}

std::int64_t Census::times_counted(CohortId cohort, CounterId counter) const {
  return std::ranges::count(cohorts_[cohort].matched, counter) + std::ranges::count(cohorts_[cohort].held, counter);
}

}  // namespace berth
