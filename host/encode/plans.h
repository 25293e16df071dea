// What a pod asks of other pods: NodePorts, PodTopologySpread and InterPodAffinity in one form.
#pragma once

#include "host/encode/cluster_state.h"
#include "host/encode/shapes.h"

namespace berth {

/// One count for each domain of a topology, and what the count means to the pod.
struct Channel {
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
  struct Feed {
    CounterId counter;
    std::int32_t weight;

    bool operator==(const Feed&) const = default;
    auto fields() const { return std::tie(counter, weight); }
  };

  Role role;
  const Topology* topology;
  Range included;  ///< An expression: pods on other nodes do not count.
  std::int32_t max_skew = 0;
  std::int32_t min_domains = 0;
  bool matches_self = false;
  absl::InlinedVector<Feed, 2> feeds;

  Plugin plugin() const {
    if (role == Role::kPorts) return Plugin::kNodePorts;
    return role == Role::kHardSpread || role == Role::kSoftSpread ? Plugin::kPodTopologySpread
                                                                  : Plugin::kInterPodAffinity;
  }
  bool filters() const { return role < Role::kSoftSpread; }

  auto form() const { return std::tie(role, topology, included.begin, included.end); }
  auto fields() const { return std::tuple_cat(form(), std::tie(max_skew, min_domains, matches_self, feeds)); }
  bool operator==(const Channel& other) const { return fields() == other.fields(); }
};

struct Plan {
  std::vector<Channel> channels;  ///< Ordered by role.
  /// Under the system's default spreading, a node that lacks one of the keys is scored on the rest.
  bool lenient = false;

  /// Plans of one form differ only in whom they count and in their limits.
  std::int32_t form = 0;
  const Partition* partition = nullptr;
};

using PlanId = std::int32_t;
/// The plan of a pod that is indifferent to other pods.
inline constexpr PlanId kEmptyPlan = 0;

/// Turns pods into plans. Equal plans are stored once.
class PlanTable {
 public:
  PlanTable(ClusterState& state, ShapeTable& shapes, const SchedulerConfig& config);

  /// False if only other pods' terms could give the pod a plan.
  bool asks_about_others(const PodTemplate& pod) const;

  /// Every pod that will be placed must have its cohort by now, so that its terms are known.
  PlanId add(const PodTemplate& pod, CohortId cohort, bool scored);

  const Plan& operator[](PlanId id) const { return plans_[id]; }

 private:
  /// All that some pods' plans depend on.
  struct Likeness {
    const PodSpec* spec;
    Symbol name_space;
    LabelSelector default_selector;
    bool matches_self;
    bool scored;

    bool operator==(const Likeness&) const = default;
  };

  std::optional<Likeness> likeness_of(const PodTemplate& pod, CohortId cohort, bool scored);
  PlanId store(Plan plan);

  ClusterState& state_;
  NodeLookup nodes_;
  ShapeTable& shapes_;
  const SchedulerConfig& config_;
  std::deque<Plan> plans_;
  HashIndex plan_ids_;
  HashIndex form_ids_;
  std::optional<Likeness> last_likeness_;
  PlanId last_plan_ = kEmptyPlan;
};

}  // namespace berth
