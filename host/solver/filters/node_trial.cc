#include "host/solver/filters/node_trial.h"

#include "host/rules/messages.h"

namespace berth {

NodeTrial::NodeTrial(const Attempt& attempt) : attempt_(attempt) {
  if (attempt.counts != nullptr) {
    filter_terms_ =
        static_cast<std::int32_t>(std::ranges::count_if(attempt.counts->rules().terms, &TopologyTerm::filters));
  }
  is_simple_ = filter_terms_ == 0 && !attempt.encoded.filter_states && attempt.profile().custom.empty();
  for (const Ask& ask : slice(attempt.context.queue.tables().asks, attempt.shape().fit)) {
    needs_.push_back({ask.free, ask.amount});
  }
}

void NodeTrial::start(NodeId node) {
  node_ = node;
  for (Need& need : needs_) need.free = attempt_.context.queue.tables().column(need.column)[node];
  const auto on_node = [](const Nominee* each) { return each->node; };
  nominees_ = {std::ranges::lower_bound(attempt_.nominees, node, {}, on_node),
               std::ranges::upper_bound(attempt_.nominees, node, {}, on_node)};
  if (is_simple_) return;
  count_shifts_.assign(filter_terms_, 0);
  moved_.clear();
  ports_.reset();
}

void NodeTrial::find_eligible(std::uint32_t word) {
  eligible_word_ = word;
  eligible_ =
      evaluate<OneWord>(attempt_.context.queue.tables(), attempt_.shape().eligible, static_cast<std::int32_t>(word))
          .bits;
  if (!attempt_.domain.empty()) eligible_ &= attempt_.domain[word];
}

bool NodeTrial::holds(Range expression) const {
  const auto word = static_cast<std::int32_t>(word_of(node_));
  return (evaluate<OneWord>(attempt_.context.queue.tables(), expression, word).bits & bit_of(node_)) != 0;
}

void NodeTrial::move_ties(const PodInfo& info, int pods, bool is_nominee) {
  const PodCounters& counters = attempt_.context.state.counters();
  for (std::int32_t index = 0; index < filter_terms_; ++index) {
    const TopologyTerm& term = attempt_.counts->rules().terms[index];
    const bool is_ignored =
        is_nominee && !attempt_.heeds_nominees_anti_affinity && term.role == TopologyTerm::Role::kExistingAntiAffinity;
    if (is_ignored || !attempt_.counts->includes(index, node_)) continue;
    for (const auto [counter, weight] : term.sources) {
      count_shifts_[index] += std::int64_t{pods} * weight * counters.times_counted(info.pod_class, counter);
    }
  }
  if (!attempt_.pod.spec().host_ports.empty() && !info.pod->spec().host_ports.empty()) {
    if (!ports_) ports_ = attempt_.context.state.host_ports().on(node_);
    ports_->add(info.pod->spec().host_ports, pods);
  }
  if (attempt_.profile().custom.empty() && !attempt_.encoded.filter_states) return;
  // A pod's second move undoes its first.
  if (std::erase_if(moved_, [&](const MovedPod& each) { return each.info == &info; }) == 0)
    moved_.push_back({&info, pods});
}

void NodeTrial::move_nominees(int pods) {
  for (const Nominee* nominee : nominees_) {
    for (Need& need : needs_) need.free -= pods * nominee->info.takes(need.column);
    if (!is_simple_) move_ties(nominee->info, pods, true);
  }
}

Objections NodeTrial::objections() {
  if (!nominees_.empty()) {
    std::optional<PortSet> ports = ports_;
    move_nominees(1);
    Objections with_nominees = first_objections();
    move_nominees(-1);
    ports_ = std::move(ports);
    if (!with_nominees.empty()) return with_nominees;
  }
  return first_objections();
}

Objections NodeTrial::first_objections() const {
  if (!attempt_.domain.empty() && !contains(attempt_.domain.data(), node_)) return {{Reason::kOutsideDomain}};
  if (!holds(attempt_.notes().stage(ShapeNotes::kNamed))) return {{Reason::kNotNamed}};
  for (const Plugin plugin : attempt_.profile().at(Point::kFilter)) {
    if (Objections found = filter(plugin); !found.empty()) return found;
  }
  return {};
}

Objections NodeTrial::filter(Plugin plugin) const {
  const CycleStates* states = attempt_.encoded.filter_states.get();
  switch (route_of(plugin).way) {
    case FilterRoute::kPasses: return {};
    case FilterRoute::kShape: return by_shape(plugin);
    case FilterRoute::kResources: return shortages();
    case FilterRoute::kCounts: return by_counts(plugin);
    case FilterRoute::kHostFilter: return states != nullptr ? states->filter(plugin, node_, moved_) : Objections{};
    case FilterRoute::kCustom:
    case FilterRoute::kNotAFilter: break;
  }
  BERTH_CHECK(is_custom(plugin));
  return run_custom_filter(plugin, attempt_.profile(), attempt_.pod, SlotView(attempt_.context, node_, moved_));
}

Objections NodeTrial::by_shape(Plugin plugin) const {
  for (const ShapeNotes::StageInfo& stage : ShapeNotes::kFilterStages) {
    if (stage.plugin != plugin || holds(attempt_.notes().stage(stage.stage))) continue;
    if (stage.reason != Reason::kTainted) return {{stage.reason}};
    const Node& node = *attempt_.context.state.nodes().last_node(node_);
    const Taint* taint = first_untolerated(node, attempt_.pod.spec());
    // The sets of nodes have only those that are present.
    return {taint != nullptr ? taint_objection(*taint, attempt_.profile().rules()) : Objection{stage.reason}};
  }
  return {};
}

Objections NodeTrial::shortages() const {
  Objections found;
  for (const Need& need : needs_) {
    if (has_room(need.free, need.amount)) continue;
    const ResourceId resource = resource_of(need.column);
    const std::int64_t allocatable = attempt_.context.queue.tables().column(allocatable_column(resource))[node_];
    found.push_back(resource == kPods
                        ? Objection{Reason::kTooManyPods}
                        : Objection{Reason::kInsufficient, attempt_.context.state.nodes().resource_name(resource),
                                    has_room(allocatable, need.amount) ||
                                        !attempt_.profile().rules().has(Since::kPreemptionSkipsSmallNodes)});
  }
  return found;
}

Objections NodeTrial::by_counts(Plugin plugin) const {
  if (plugin == Plugin::kNodePorts && ports_)
    return unless(!ports_->conflicts_with(attempt_.pod.spec().host_ports), Reason::kPorts);
  for (std::int32_t term = 0; term < filter_terms_; ++term) {
    if (attempt_.counts->rules().terms[term].plugin() != plugin) continue;
    if (const auto reason = attempt_.counts->rejection_after(term, node_, count_shifts_)) return {{*reason}};
  }
  return {};
}

}  // namespace berth
