#pragma once

#include <deque>

#include "host/encode/ids.h"
#include "host/encode/pods/selector_index.h"
#include "host/model/namespace_labels.h"
#include "kernels/rules/topology.h"

namespace berth {

using PodClassId = std::int32_t;
using CounterId = std::int32_t;

/// Which pods are where, as far as other pods care.
///
/// A *pod class* is the pods that no selector can tell apart. A *counter* logs the arrivals and
/// departures of the pods that match a selector, hold an affinity term or use a host port. Logs only
/// grow, so a reader keeps up by remembering how far it has read.
class PodCounters {
 public:
  using Counters = absl::InlinedVector<CounterId, 4>;

  /// A pod affinity term, and the counter of the pods that hold it.
  struct HeldTerm {
    Symbol topology_key;
    bool repels;
    std::int32_t weight;
    std::int32_t sign;  ///< See for_each_part().
    CounterId holders;
  };

  explicit PodCounters(const NamespaceLabels& namespaces) : namespaces_(&namespaces) {}

  PodClassId pod_class(const TemplatePtr& pod, bool terminating);
  void record(PodClassId pod_class, Arrival arrival);

  /// Changes the count of a port's users, and nothing else.
  void record(const HostPort& port, Arrival arrival);

  /// Counts the pods that match all of the matchers.
  CounterId matching(std::vector<PodMatcher> all_of, bool skips_terminating);
  /// Counters of the pods whose ports conflict with this one.
  absl::InlinedVector<CounterId, 2> conflicting_with(const HostPort& port);

  /// Those that one of the pod class's pods adds to, some perhaps more than once.
  Counters counters_of(PodClassId pod_class) const;
  /// What one of the pod class's pods adds to the counter.
  std::int64_t times_counted(PodClassId pod_class, CounterId counter) const;
  /// The terms, of all pod classes so far, that match this one.
  std::span<const HeldTerm> terms_matching(PodClassId pod_class) const { return classes_[pod_class].matched_terms; }
  std::span<const Arrival> log(CounterId counter) const { return logs_[counter]; }

  std::span<const Arrival> class_log(PodClassId id) const { return classes_[id].log; }
  PodClassId class_count() const { return next_id(classes_); }

  bool depends_on_namespace_labels() const { return selects_namespaces_; }

 private:
  struct PodClass {
    TemplatePtr pod;
    bool terminating;
    Counters held;  ///< Of its own terms and ports.
    Counters matched;
    std::vector<HeldTerm> matched_terms;
    std::vector<Arrival> log;
  };

  /// A selector in the index: a counter's, or a held term's.
  struct Watcher {
    std::vector<PodMatcher> all_of;
    bool skips_terminating = false;
    std::optional<HeldTerm> term;
    CounterId counter = 0;
  };

  CounterId new_counter();
  CounterId port_counter(const HostPort& port);
  Counters held_counters(const PodTemplate& pod);
  CounterId watch(Watcher watcher);
  SelectorIndex::Ids add_to_index(std::int32_t watcher, const PodMatcher& matcher);
  void link_if_matching(const Watcher& watcher, PodClass& pod_class);

  const NamespaceLabels* namespaces_;
  std::deque<PodClass> classes_;
  HashIndex class_ids_;
  std::vector<Watcher> watchers_;
  HashIndex watcher_ids_;
  SelectorIndex index_;
  absl::flat_hash_map<HostPort, CounterId> port_counters_;
  std::vector<std::vector<Arrival>> logs_;
  bool selects_namespaces_ = false;
};

}  // namespace berth
