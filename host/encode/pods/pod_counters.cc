#include "host/encode/pods/pod_counters.h"

namespace berth {
namespace {

/// The key of the counter of a port's users on all addresses together.
HostPort on_every_address(HostPort port) {
  port.address = {};
  return port;
}

}  // namespace

CounterId PodCounters::new_counter() {
  logs_.emplace_back();
  return next_id(logs_) - 1;
}

CounterId PodCounters::port_counter(const HostPort& port) {
  const auto [entry, is_new] = port_counters_.try_emplace(port);
  if (is_new) entry->second = new_counter();
  return entry->second;
}

absl::InlinedVector<CounterId, 2> PodCounters::conflicting_with(const HostPort& port) {
  if (port.address == names::kAnyAddress) return {port_counter(on_every_address(port))};
  return {port_counter(port), port_counter({names::kAnyAddress, port.protocol, port.port})};
}

PodCounters::Counters PodCounters::held_counters(const PodTemplate& pod) {
  Counters held;
  for (const HostPort& port : pod.spec->host_ports) {
    held.push_back(port_counter(port));
    held.push_back(port_counter(on_every_address(port)));
  }
  for (const AffinityTerm& term : pod.spec->pod_affinity) {
    std::optional<PodMatcher> matcher = PodMatcher::of_running(term, pod.name_space);
    if (!matcher) continue;
    const auto hold = [&](PodMatcher part, std::int32_t sign) {
      held.push_back(
          watch({.all_of = {std::move(part)}, .term = HeldTerm{term.topology_key, term.repels, term.weight, sign}}));
    };
    for_each_part(std::move(*matcher), hold);
  }
  return held;
}

PodClassId PodCounters::pod_class(const TemplatePtr& pod, bool terminating) {
  Counters held = held_counters(*pod);
  const std::size_t hash = absl::HashOf(pod->name_space, pod->labels, terminating, held);
  const PodClassId id = class_ids_.find_or_add(hash, next_id(classes_), [&](PodClassId other) {
    const PodClass& known = classes_[other];
    return known.pod->name_space == pod->name_space && known.pod->labels == pod->labels &&
           known.terminating == terminating && known.held == held;
  });
  if (id == next_id(classes_)) {
    PodClass& added = classes_.emplace_back(PodClass{pod, terminating, std::move(held)});
    for (const std::int32_t watcher : index_.add_labels(id, pod->name_space, pod->labels)) {
      link_if_matching(watchers_[watcher], added);
    }
  }
  return id;
}

void PodCounters::record(PodClassId pod_class, Arrival arrival) {
  PodClass& members = classes_[pod_class];
  members.log.push_back(arrival);
  for (const CounterId counter : members.held) logs_[counter].push_back(arrival);
  for (const CounterId counter : members.matched) logs_[counter].push_back(arrival);
}

void PodCounters::record(const HostPort& port, Arrival arrival) {
  for (const CounterId counter : {port_counter(port), port_counter(on_every_address(port))})
    logs_[counter].push_back(arrival);
}

CounterId PodCounters::matching(std::vector<PodMatcher> all_of, bool skips_terminating) {
  return watch({std::move(all_of), skips_terminating});
}

CounterId PodCounters::watch(Watcher watcher) {
  const auto identity = [](const Watcher& each) {
    const HeldTerm term = each.term.value_or(HeldTerm{});
    return std::tuple(std::tie(each.all_of), each.skips_terminating, term.topology_key, term.repels, term.weight,
                      term.sign);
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
  for (const PodClassId pod_class : add_to_index(id, watcher.all_of.front()))
    link_if_matching(watcher, classes_[pod_class]);
  return watchers_.emplace_back(std::move(watcher)).counter;
}

SelectorIndex::Ids PodCounters::add_to_index(std::int32_t watcher, const PodMatcher& matcher) {
  constexpr std::size_t kMostNamespaces = 64;
  auto named = matcher.namespace_selector ? namespaces_->candidates_for(*matcher.namespace_selector, kMostNamespaces)
                                          : std::nullopt;
  if (!named) return index_.add_selector(watcher, matcher);
  named->insert(named->end(), matcher.namespaces.begin(), matcher.namespaces.end());
  return index_.add_selector(watcher, {std::move(*named), std::nullopt, matcher.selector});
}

void PodCounters::link_if_matching(const Watcher& watcher, PodClass& pod_class) {
  if (watcher.skips_terminating && pod_class.terminating) return;
  for (const PodMatcher& matcher : watcher.all_of) {
    const bool reads_labels = matcher.namespace_selector && !matcher.namespace_selector->empty();
    if (!matcher.matches(*pod_class.pod, reads_labels ? namespaces_->of(pod_class.pod->name_space) : Labels{})) return;
  }
  if (watcher.term) {
    pod_class.matched_terms.push_back(*watcher.term);
  } else {
    pod_class.matched.push_back(watcher.counter);
    logs_[watcher.counter].insert(logs_[watcher.counter].end(), pod_class.log.begin(), pod_class.log.end());
  }
}

PodCounters::Counters PodCounters::counters_of(PodClassId pod_class) const {
  Counters all = classes_[pod_class].held;
  all.insert(all.end(), classes_[pod_class].matched.begin(), classes_[pod_class].matched.end());
  return all;
}

std::int64_t PodCounters::times_counted(PodClassId pod_class, CounterId counter) const {
  return std::ranges::count(classes_[pod_class].matched, counter) +
         std::ranges::count(classes_[pod_class].held, counter);
}

}  // namespace berth
