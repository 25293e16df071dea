// What a pod asks of other pods: NodePorts, PodTopologySpread and InterPodAffinity in one form.
#pragma once

#include "host/encode/cluster_state.h"
#include "host/encode/pods/shapes.h"
#include "host/model/scheduler_config.h"

namespace berth {

/// Each pod in the counter adds `weight` to its domain's count.
struct CounterWeight {
  CounterId counter;
  std::int32_t weight;

  bool operator==(const CounterWeight&) const = default;
  auto fields() const { return std::tie(counter, weight); }
};

/// One count for each domain of a topology, and what the count means to the pod.
struct TopologyTerm {
  /// A plugin's filters are in the order in which it tests them.
  enum class Role : std::uint8_t {
    kPorts,
    kHardSpread,
    kAffinity,
    kAntiAffinity,
    kExistingAntiAffinity,
    kSoftSpread,
    kPreference,
  };
  Role role;
  const Topology* topology;
  Range included;  ///< An expression: pods on other nodes do not count.
  std::int32_t max_skew = 0;
  std::int32_t min_domains = 0;
  bool matches_self = false;
  absl::InlinedVector<CounterWeight, 2> sources;

  Plugin plugin() const {
    if (role == Role::kPorts) return Plugin::kNodePorts;
    return role == Role::kHardSpread || role == Role::kSoftSpread ? Plugin::kPodTopologySpread
                                                                  : Plugin::kInterPodAffinity;
  }
  bool shares_source(std::size_t place, const TopologyTerm& other) const {
    return place < other.sources.size() && sources[place] == other.sources[place];
  }
  bool filters() const { return role < Role::kSoftSpread; }

  auto form() const { return std::tie(role, topology, included.begin, included.end); }
  auto fields() const { return std::tuple_cat(form(), std::tie(max_skew, min_domains, matches_self, sources)); }
  bool operator==(const TopologyTerm& other) const { return fields() == other.fields(); }
};

struct TopologyRules {
  std::vector<TopologyTerm> terms;  ///< Ordered by role.
  /// Under the system's default spreading, a node that lacks one of the keys is scored on the rest.
  bool lenient = false;

  /// Rules of one form differ only in whom they count and in their limits.
  std::int32_t form = 0;
  const Partition* partition = nullptr;

  /// How many arrivals it takes to count for these rules, or to turn to them from others of their form.
  std::int64_t log_entries(const PodCounters& counters, const TopologyRules* known = nullptr) const;
};

using TopologyRulesId = std::int32_t;
/// The rule set of a pod that is indifferent to other pods.
inline constexpr TopologyRulesId kNoTopologyRules = 0;

/// Turns pods into sets of rules. Equal sets of rules are stored once.
class TopologyRulesTable {
 public:
  TopologyRulesTable(ClusterState& state, ShapeTable& shapes, const SchedulerConfig& config);

  /// False if only other pods' terms could give the pod a rule set.
  bool asks_about_others(const PodTemplate& pod) const;

  /// Every pod that will be placed must have its pod class by now, so that its terms are known.
  TopologyRulesId add(const PodTemplate& pod, PodClassId pod_class, bool scored);

  const TopologyRules& operator[](TopologyRulesId id) const { return rules_[id]; }

 private:
  /// All that some pods' sets of rules depend on.
  struct Likeness {
    const PodSpec* spec;
    Symbol name_space;
    LabelSelector default_selector;
    bool matches_self;
    bool scored;

    bool operator==(const Likeness&) const = default;
  };

  std::optional<Likeness> likeness_of(const PodTemplate& pod, PodClassId pod_class, bool scored);
  TopologyRulesId store(TopologyRules rules);

  ClusterState& state_;
  NodeLookup nodes_;
  ShapeTable& shapes_;
  const SchedulerConfig& config_;
  std::deque<TopologyRules> rules_;
  HashIndex rules_ids_;
  HashIndex form_ids_;
  std::optional<Likeness> last_likeness_;
  TopologyRulesId last_rules_ = kNoTopologyRules;
};

}  // namespace berth
