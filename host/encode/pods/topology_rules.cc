#include "host/encode/pods/topology_rules.h"

namespace berth {
namespace {

using Role = TopologyTerm::Role;

class TopologyRulesWriter {
 public:
  TopologyRulesWriter(ClusterState& state, NodeLookup& nodes, ShapeTable& shapes, const Profile& profile,
                      const PodTemplate& pod, PodClassId pod_class)
      : state_(state),
        nodes_(nodes),
        shapes_(shapes),
        profile_(profile),
        pod_(pod),
        spec_(*pod.spec),
        pod_class_(pod_class) {}

  TopologyRules write(bool scored) && {
    if (profile_.runs(Plugin::kNodePorts, Point::kFilter)) add_ports();
    add_spread(profile_.runs(Plugin::kPodTopologySpread, Point::kFilter),
               scored && profile_.runs(Plugin::kPodTopologySpread, Point::kScore));
    if (profile_.runs(Plugin::kInterPodAffinity, Point::kFilter)) {
      add_affinity();
      add_anti_affinity();
    }
    if (scored && profile_.runs(Plugin::kInterPodAffinity, Point::kScore)) add_preferences();
    // What many rules share is older than the rest, and so has the same place in each.
    for (TopologyTerm& each : rules_.terms) std::ranges::sort(each.sources, {}, &CounterWeight::counter);
    if (rules_.terms.size() > 1) std::ranges::stable_sort(rules_.terms, {}, &TopologyTerm::role);
    return std::move(rules_);
  }

 private:
  /// The pods that a spreading constraint selects.
  struct Counted {
    std::optional<CounterId> counter;
    bool matches_self;
  };

  PodCounters& counters() { return state_.counters(); }

  template <class Write>
  Range expression(const Write& write) {
    Code code;
    ExpressionWriter node(nodes_, code);
    write(node);
    return shapes_.add_expression(code);
  }

  /// The role's one term for the key. No key makes each node a domain.
  TopologyTerm& term(Role role, Symbol key) {
    const Topology* topology = &state_.topologies().topology(key, key.empty());
    for (TopologyTerm& known : rules_.terms) {
      if (known.role == role && known.topology == topology) return known;
    }
    const SetId counted = key.empty() ? state_.index().present() : state_.index().label(key).with_key;
    return rules_.terms.emplace_back(
        TopologyTerm{role, topology, expression([&](ExpressionWriter& node) { node.in_set(counted); })});
  }

  void add_ports() {
    for (const HostPort& port : spec_.host_ports) {
      for (const CounterId users : counters().conflicting_with(port))
        term(Role::kPorts, {}).sources.push_back({users, 1});
    }
  }

  void add_spread(bool hard, bool soft) {
    const bool uses_defaults = spec_.spread.empty();
    if (!hard && !soft) return;
    std::optional<LabelSelector> shared;
    if (uses_defaults && (shared = state_.spread_defaults().selector_for(pod_))->empty()) return;
    rules_.lenient = uses_defaults && profile_.uses_system_spread && soft;
    const std::vector<SpreadConstraint>& constraints = uses_defaults ? profile_.default_spread : spec_.spread;
    std::optional<Counted> by_default;
    for (const SpreadConstraint& constraint : constraints) {
      if (!(constraint.hard ? hard : soft)) continue;
      if (uses_defaults && !by_default) by_default = count_selected(std::exchange(shared, {}));
      add_constraint(constraint, constraints, uses_defaults ? *by_default : count_selected(selector_of(constraint)));
    }
  }

  std::optional<LabelSelector> selector_of(const SpreadConstraint& constraint) const {
    std::optional<LabelSelector> selector = constraint.selector;
    if (selector) selector->require_own_values(constraint.match_label_keys, Operator::kIn, pod_.labels);
    return selector;
  }

  Counted count_selected(std::optional<LabelSelector> selector) {
    Counted counted{.matches_self = selector && selector->matches(pod_.labels)};
    // Upstream counts nothing for an empty selector, although it matches everything.
    if (!selector || selector->empty()) return counted;
    std::vector<PodMatcher> all_of;
    all_of.push_back({{pod_.name_space}, std::nullopt, std::move(*selector)});
    counted.counter = counters().matching(std::move(all_of), true);
    return counted;
  }

  void add_constraint(const SpreadConstraint& constraint, const std::vector<SpreadConstraint>& all, Counted counted) {
    const bool by_node = !constraint.hard && constraint.topology_key == names::kHostname;
    const Range included = expression([&](ExpressionWriter& node) {
      node.in_set(state_.index().present());
      if (by_node) return;
      for (const SpreadConstraint& sibling : all) {
        if (sibling.hard == constraint.hard && !rules_.lenient) node.has_label(sibling.topology_key);
      }
      if (constraint.honors_affinity) node.is_selected_by(spec_);
      if (constraint.honors_taints) node.has_no_untolerated_taint(spec_.tolerations);
    });
    TopologyTerm added{constraint.hard ? Role::kHardSpread : Role::kSoftSpread,
                       &state_.topologies().topology(constraint.topology_key, by_node),
                       included,
                       constraint.max_skew,
                       constraint.min_domains,
                       constraint.hard && counted.matches_self};
    if (counted.counter) added.sources.push_back({*counted.counter, 1});
    rules_.terms.push_back(std::move(added));
  }

  /// A pod counts only if it matches all of the required terms.
  void add_affinity() {
    std::vector<PodMatcher> matchers;
    std::vector<Symbol> keys;
    for (const AffinityTerm& affinity_term : spec_.pod_affinity) {
      if (!affinity_term.required() || affinity_term.repels) continue;
      keys.push_back(affinity_term.topology_key);
      if (auto matcher = PodMatcher::of_incoming(affinity_term, pod_.name_space))
        matchers.push_back(std::move(*matcher));
    }
    for (const Symbol key : keys) term(Role::kAffinity, key);
    if (keys.empty() || matchers.size() < keys.size()) return;
    const CounterId counter = counters().matching(std::move(matchers), false);
    for (const Symbol key : keys) {
      TopologyTerm& attraction = term(Role::kAffinity, key);
      attraction.sources = {{counter, 1}};
      attraction.matches_self = counters().times_counted(pod_class_, counter) > 0;
    }
  }

  void count_matching(Role role, const AffinityTerm& affinity_term, std::int32_t weight) {
    if (auto matcher = PodMatcher::of_incoming(affinity_term, pod_.name_space)) {
      for_each_part(std::move(*matcher), [&](PodMatcher part, std::int32_t sign) {
        const CounterId counter = counters().matching({std::move(part)}, false);
        term(role, affinity_term.topology_key).sources.push_back({counter, sign * weight});
      });
    }
  }

  void add_anti_affinity() {
    for (const AffinityTerm& affinity_term : spec_.pod_affinity) {
      if (affinity_term.required() && affinity_term.repels) count_matching(Role::kAntiAffinity, affinity_term, 1);
    }
    for (const PodCounters::HeldTerm& affinity_term : counters().terms_matching(pod_class_)) {
      if (affinity_term.weight == 0 && affinity_term.repels)
        term(Role::kExistingAntiAffinity, affinity_term.topology_key)
            .sources.push_back({affinity_term.holders, affinity_term.sign});
    }
  }

  void add_preferences() {
    if (profile_.ignores_existing_preferences && std::ranges::all_of(spec_.pod_affinity, &AffinityTerm::required))
      return;
    for (const AffinityTerm& affinity_term : spec_.pod_affinity) {
      if (!affinity_term.required()) count_matching(Role::kPreference, affinity_term, affinity_term.signed_weight());
    }
    for (const PodCounters::HeldTerm& affinity_term : counters().terms_matching(pod_class_)) {
      const std::int32_t attraction = affinity_term.weight == 0 ? profile_.hard_affinity_weight : affinity_term.weight;
      const std::int32_t weight = affinity_term.repels ? -affinity_term.weight : attraction;
      if (weight != 0)
        term(Role::kPreference, affinity_term.topology_key)
            .sources.push_back({affinity_term.holders, affinity_term.sign * weight});
    }
  }

  ClusterState& state_;
  NodeLookup& nodes_;
  ShapeTable& shapes_;
  const Profile& profile_;
  const PodTemplate& pod_;
  const PodSpec& spec_;
  PodClassId pod_class_;
  TopologyRules rules_;
};

}  // namespace

std::int64_t TopologyRules::log_entries(const PodCounters& counters, const TopologyRules* known) const {
  std::int64_t entries = 0;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    for (std::size_t source = 0; source < terms[term].sources.size(); ++source) {
      if (known == nullptr || !terms[term].shares_source(source, known->terms[term]))
        entries += std::ssize(counters.log(terms[term].sources[source].counter));
    }
  }
  return entries;
}

TopologyRulesTable::TopologyRulesTable(ClusterState& state, ShapeTable& shapes, const SchedulerConfig& config)
    : state_(state), nodes_(state.nodes(), state.index()), shapes_(shapes), config_(config) {
  store({});
}

bool TopologyRulesTable::asks_about_others(const PodTemplate& pod) const {
  const PodSpec& spec = *pod.spec;
  return !spec.host_ports.empty() || !spec.spread.empty() || !spec.pod_affinity.empty() ||
         state_.spread_defaults().may_spread(pod);
}

/// For a StatefulSet's or a Job's pod that is only spread by default. Each has a template of its own, for one label.
std::optional<TopologyRulesTable::Likeness> TopologyRulesTable::likeness_of(const PodTemplate& pod,
                                                                            PodClassId pod_class, bool scored) {
  const bool has_own_labels = pod.owner.kind == OwnerKind::kStatefulSet || pod.owner.kind == OwnerKind::kJob;
  if (!has_own_labels || !pod.spec->spread.empty() || !pod.spec->pod_affinity.empty() ||
      !state_.counters().terms_matching(pod_class).empty())
    return std::nullopt;
  LabelSelector selector = state_.spread_defaults().selector_for(pod);
  const bool matches_self = selector.matches(pod.labels);
  return Likeness{pod.spec.get(), pod.name_space, std::move(selector), matches_self, scored};
}

TopologyRulesId TopologyRulesTable::add(const PodTemplate& pod, PodClassId pod_class, bool scored) {
  const std::optional<Likeness> likeness = likeness_of(pod, pod_class, scored);
  if (likeness && likeness == last_likeness_) return last_rules_;
  TopologyRules rules =
      TopologyRulesWriter(state_, nodes_, shapes_, config_.profile_of(*pod.spec), pod, pod_class).write(scored);
  last_likeness_ = likeness;
  return last_rules_ = rules.terms.empty() ? kNoTopologyRules : store(std::move(rules));
}

TopologyRulesId TopologyRulesTable::store(TopologyRules rules) {
  const TopologyRulesId id =
      rules_ids_.find_or_add(absl::HashOf(rules.terms, rules.lenient), next_id(rules_), [&](TopologyRulesId other) {
        return rules_[other].terms == rules.terms && rules_[other].lenient == rules.lenient;
      });
  if (id < next_id(rules_)) return id;

  std::vector<const Topology*> topologies;
  std::size_t form_hash = 0;
  for (const TopologyTerm& term : rules.terms) {
    topologies.push_back(term.topology);
    form_hash = absl::HashOf(form_hash, term.form());
  }
  rules.form = form_ids_.find_or_add(form_hash, id, [&](TopologyRulesId other) {
    return std::ranges::equal(rules_[other].terms, rules.terms, {}, &TopologyTerm::form, &TopologyTerm::form);
  });
  rules.partition = &state_.topologies().partition(topologies);
  rules_.push_back(std::move(rules));
  return id;
}

}  // namespace berth
