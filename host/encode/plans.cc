#include "host/encode/plans.h"

namespace berth {
namespace {

using Role = Channel::Role;

class PlanWriter {
 public:
  PlanWriter(ClusterState& state, NodeLookup& nodes, ShapeTable& shapes, const Profile& profile, const PodTemplate& pod,
             CohortId cohort)
      : state_(state),
        nodes_(nodes),
        shapes_(shapes),
        profile_(profile),
        pod_(pod),
        spec_(*pod.spec),
        cohort_(cohort) {}

  Plan write(bool scored) && {
    if (profile_.runs(Plugin::kNodePorts, Point::kFilter)) add_ports();
    add_spread(profile_.runs(Plugin::kPodTopologySpread, Point::kFilter),
               scored && profile_.runs(Plugin::kPodTopologySpread, Point::kScore));
    if (profile_.runs(Plugin::kInterPodAffinity, Point::kFilter)) {
      add_affinity();
      add_anti_affinity();
    }
    if (scored && profile_.runs(Plugin::kInterPodAffinity, Point::kScore)) add_preferences();
    if (plan_.channels.size() > 1) std::ranges::stable_sort(plan_.channels, {}, &Channel::role);
    return std::move(plan_);
  }

 private:
  Census& census() { return state_.census(); }

  template <class Write>
  Range expression(const Write& write) {
    Code code;
    ExpressionWriter node(nodes_, code);
    write(node);
    return shapes_.add_expression(code);
  }

  /// The role's one channel for the key. No key makes each node a domain.
  Channel& channel(Role role, Symbol key) {
    const Topology* topology = &state_.topologies().topology(key, key.empty());
    for (Channel& known : plan_.channels) {
      if (known.role == role && known.topology == topology) return known;
    }
    const SetId counted = key.empty() ? state_.index().present() : state_.index().label(key).with_key;
    return plan_.channels.emplace_back(
        Channel{role, topology, expression([&](ExpressionWriter& node) { node.in_set(counted); })});
  }

  void add_ports() {
    for (const HostPort& port : spec_.host_ports) {
      for (const CounterId users : census().conflicting_with(port))
        channel(Role::kPorts, {}).feeds.push_back({users, 1});
    }
  }

  void add_spread(bool hard, bool soft) {
    const bool uses_defaults = spec_.spread.empty();
    if (!hard && !soft) return;
    std::optional<LabelSelector> shared;
    if (uses_defaults && (shared = state_.spread_defaults().selector_for(pod_))->empty()) return;
    plan_.lenient = uses_defaults && profile_.uses_system_spread && soft;
    const std::vector<SpreadConstraint>& constraints = uses_defaults ? profile_.default_spread : spec_.spread;
    for (const SpreadConstraint& constraint : constraints) {
      if (!(constraint.hard ? hard : soft)) continue;
      std::optional<LabelSelector> selector = uses_defaults ? shared : constraint.selector;
      if (selector && !uses_defaults)
        selector->require_own_values(constraint.match_label_keys, Operator::kIn, pod_.labels);
      add_constraint(constraint, constraints, std::move(selector));
    }
  }

  void add_constraint(const SpreadConstraint& constraint, const std::vector<SpreadConstraint>& all,
                      std::optional<LabelSelector> selector) {
    const bool by_node = !constraint.hard && constraint.topology_key == names::kHostname;
    const Range included = expression([&](ExpressionWriter& node) {
      node.in_set(state_.index().present());
      if (by_node) return;
      for (const SpreadConstraint& sibling : all) {
        if (sibling.hard == constraint.hard && !plan_.lenient) node.has_label(sibling.topology_key);
      }
      if (constraint.honors_affinity) node.is_selected_by(spec_);
      if (constraint.honors_taints) node.has_no_untolerated_taint(spec_.tolerations);
    });
    Channel added{constraint.hard ? Role::kHardSpread : Role::kSoftSpread,
                  &state_.topologies().topology(constraint.topology_key, by_node),
                  included,
                  constraint.max_skew,
                  constraint.min_domains,
                  constraint.hard && selector && selector->matches(pod_.labels)};
    // Upstream counts nothing for an empty selector, although it matches everything.
    if (selector && !selector->empty()) {
      added.feeds.push_back({census().matching({{{pod_.name_space}, std::nullopt, std::move(*selector)}}, true), 1});
    }
    plan_.channels.push_back(std::move(added));
  }

  /// A pod counts only if it matches all of the required terms.
  void add_affinity() {
    std::vector<PodMatcher> matchers;
    std::vector<Symbol> keys;
    for (const AffinityTerm& term : spec_.pod_affinity) {
      if (!term.required() || term.repels) continue;
      keys.push_back(term.topology_key);
      if (auto matcher = PodMatcher::of_incoming(term, pod_.name_space)) matchers.push_back(std::move(*matcher));
    }
    for (const Symbol key : keys) channel(Role::kAffinity, key);
    if (keys.empty() || matchers.size() < keys.size()) return;
    const CounterId counter = census().matching(std::move(matchers), false);
    for (const Symbol key : keys) {
      Channel& attraction = channel(Role::kAffinity, key);
      attraction.feeds = {{counter, 1}};
      attraction.matches_self = census().times_counted(cohort_, counter) > 0;
    }
  }

  void feed_matching(Role role, const AffinityTerm& term, std::int32_t weight) {
    if (auto matcher = PodMatcher::of_incoming(term, pod_.name_space)) {
      channel(role, term.topology_key).feeds.push_back({census().matching({std::move(*matcher)}, false), weight});
    }
  }

  void add_anti_affinity() {
    for (const AffinityTerm& term : spec_.pod_affinity) {
      if (term.required() && term.repels) feed_matching(Role::kAntiAffinity, term, 1);
    }
    for (const Census::HeldTerm& term : census().terms_matching(cohort_)) {
      if (term.weight == 0 && term.repels)
        channel(Role::kExistingAntiAffinity, term.topology_key).feeds.push_back({term.holders, 1});
    }
  }

  void add_preferences() {
    if (profile_.ignores_existing_preferences && std::ranges::all_of(spec_.pod_affinity, &AffinityTerm::required))
      return;
    for (const AffinityTerm& term : spec_.pod_affinity) {
      if (!term.required()) feed_matching(Role::kPreference, term, term.signed_weight());
    }
    for (const Census::HeldTerm& term : census().terms_matching(cohort_)) {
      const std::int32_t attraction = term.weight == 0 ? profile_.hard_affinity_weight : term.weight;
      const std::int32_t weight = term.repels ? -term.weight : attraction;
      if (weight != 0) channel(Role::kPreference, term.topology_key).feeds.push_back({term.holders, weight});
    }
  }

  ClusterState& state_;
  NodeLookup& nodes_;
  ShapeTable& shapes_;
  const Profile& profile_;
  const PodTemplate& pod_;
  const PodSpec& spec_;
  CohortId cohort_;
  Plan plan_;
};

}  // namespace

PlanTable::PlanTable(ClusterState& state, ShapeTable& shapes, const SchedulerConfig& config)
    : state_(state), nodes_(state.nodes(), state.index()), shapes_(shapes), config_(config) {
  store({});
}

bool PlanTable::asks_about_others(const PodTemplate& pod) const {
  const PodSpec& spec = *pod.spec;
  return !spec.host_ports.empty() || !spec.spread.empty() || !spec.pod_affinity.empty() ||
         state_.spread_defaults().may_spread(pod);
}

/// For a StatefulSet's or a Job's pod that is only spread by default. Each has a template of its own, for one label.
std::optional<PlanTable::Likeness> PlanTable::likeness_of(const PodTemplate& pod, CohortId cohort, bool scored) {
  const bool has_own_labels = pod.owner.kind == OwnerKind::kStatefulSet || pod.owner.kind == OwnerKind::kJob;
  if (!has_own_labels || !pod.spec->spread.empty() || !pod.spec->pod_affinity.empty() ||
      !state_.census().terms_matching(cohort).empty())
    return std::nullopt;
  LabelSelector selector = state_.spread_defaults().selector_for(pod);
  const bool matches_self = selector.matches(pod.labels);
  return Likeness{pod.spec.get(), pod.name_space, std::move(selector), matches_self, scored};
}

PlanId PlanTable::add(const PodTemplate& pod, CohortId cohort, bool scored) {
  const std::optional<Likeness> likeness = likeness_of(pod, cohort, scored);
  if (likeness && likeness == last_likeness_) return last_plan_;
  Plan plan = PlanWriter(state_, nodes_, shapes_, config_.profile_of(*pod.spec), pod, cohort).write(scored);
  last_likeness_ = likeness;
  return last_plan_ = plan.channels.empty() ? kEmptyPlan : store(std::move(plan));
}

PlanId PlanTable::store(Plan plan) {
  const PlanId id = plan_ids_.find_or_add(
      absl::HashOf(plan.channels, plan.lenient), next_id(plans_),
      [&](PlanId other) { return plans_[other].channels == plan.channels && plans_[other].lenient == plan.lenient; });
  if (id < next_id(plans_)) return id;

  std::vector<const Topology*> topologies;
  std::size_t form_hash = 0;
  for (const Channel& channel : plan.channels) {
    topologies.push_back(channel.topology);
    form_hash = absl::HashOf(form_hash, channel.form());
  }
  plan.form = form_ids_.find_or_add(form_hash, id, [&](PlanId other) {
    return std::ranges::equal(plans_[other].channels, plan.channels, {}, &Channel::form, &Channel::form);
  });
  plan.partition = &state_.topologies().partition(topologies);
  plans_.push_back(std::move(plan));
  return id;
}

}  // namespace berth
