#include "host/plan/moves/make_room.h"

#include <set>

#include "host/plan/moves/openings.h"
#include "host/plan/moves/ties.h"
#include "host/queue/membership.h"
#include "host/rules/gang.h"

namespace berth::plan {
namespace {

/// Pods leave a node one unit at a time, so that the scheduler sees their replacements in the planned order.
struct Move {
  Symbol node;
  const EvictionUnit* pods;
  /// The draft's reserved nodes are cordoned meanwhile. Otherwise only its own is, and pods may trade places.
  bool is_guarded;
};

struct Draft {
  std::vector<Move> moves;
  std::set<Symbol> reserved;  ///< The nodes that the wanted pods need.
  std::size_t pods = 0;
  /// How many more times it may move pods for the sake of a moved one, or leave the reserved nodes open.
  int detours = 0;
};

/// The pending pods, for any of which a freed node may be the first chance.
struct Contenders {
  std::vector<const Pod*> queue;
  std::vector<const Pod*> ahead;       ///< They get to a node no later than the wanted ones, and include those.
  std::vector<const Pod*> tolerating;  ///< They need not wait for an uncordon.
  std::vector<const Pod*> wanted;      ///< The pod, with its gang or its queued workload.
};

Contenders find_contenders(const Pod& pod, const Cluster& cluster) {
  GangOrder order(cluster.queue(), cluster.gangs);
  const Range turn = order.turn_of(static_cast<std::int32_t>(std::ranges::find(order.pods, &pod) - order.pods.begin()));
  Contenders found{order.pods, order.pods, {}, {order.pods.begin() + turn.begin, order.pods.begin() + turn.end}};
  std::ranges::copy_if(found.queue, std::back_inserter(found.tolerating),
                       [](const Pod* each) { return is_tolerated(kCordonTaint, each->spec().tolerations); });
  const Queues& queues = *cluster.queues;
  if (!queue::needs_admission(pod, queues)) {
    found.ahead.resize(turn.end);
  } else if (const std::optional<OwnerKey> workload = queue::membership_of(pod, queues).key) {
    found.wanted = found.queue;
    std::erase_if(found.wanted, [&](const Pod* each) { return queue::membership_of(*each, queues).key != workload; });
  }
  return found;
}

/// A depth-first search over drafts. A trial of each finds the first pod that has no node, and the draft's children
/// make an opening for that pod. It is run again with more children and more detours, until it has seen them all.
class RoomSearch {
 public:
  RoomSearch(const Pod& pod, const Contenders& contenders, std::vector<Source> sources, TrialCluster& base,
             const MoveOptions& options)
      : pod_(pod),
        wanted_(contenders.wanted),
        contenders_(contenders),
        sources_(std::move(sources)),
        base_(base),
        table_(base.cluster),
        allowance_(options) {}

  /// Whether nothing was left untried.
  bool run() {
    constexpr int kMostDetours = 3;
    constexpr std::size_t kWidening = 4;
    const std::vector<Labels> domains = list_domains();
    for (breadth_ = kWidening; allowance_.has(1); breadth_ *= kWidening) {
      is_cut_ = domains.size() > breadth_;
      for (int detours = 0; detours <= kMostDetours; ++detours) {
        for (const Labels& domain : std::span(domains).first(std::min(domains.size(), breadth_))) {
          seen_.clear();
          extend({.detours = detours}, domain);
        }
      }
      if (!is_cut_) return true;
    }
    return false;
  }

  /// If the best plan fails when kube-scheduler breaks a tie otherwise, has it cordon the nodes that tie.
  void settle_ties() {
    constexpr std::uint64_t kSamples = 16;
    const auto plan_with = [this](const Evict& evict) -> std::optional<MovePlan> {
      PlanTrial trial(base_);
      return carry_out(best_draft_, trial, evict) ? std::nullopt : std::optional(std::move(trial).finish());
    };
    for (std::uint64_t seed = 0; seed < kSamples; ++seed) {
      if (plan_with(with_random_ties(seed))) continue;
      if (std::optional<MovePlan> steered = plan_with(steered_as_in(*best))) best = std::move(steered);
      return;
    }
  }

  std::optional<MovePlan> best;

 private:
  /// The pods that have no node, and the move before which room must be made for them.
  struct Need {
    std::vector<const Pod*> pods;
    std::size_t before_move;
  };

  /// Each value of the gang's topology key, those with most room first. Or else one that is the whole cluster.
  std::vector<Labels> list_domains() {
    const Gang* gang = find_in(base_.cluster.gangs, gang_key(pod_));
    if (gang == nullptr || gang->topology_key.empty()) return {{}};
    const Symbol key = gang->topology_key;
    std::set<Symbol> values;
    for (const GangMember& each : base_.state().members_of(*gang)) values.insert(each.node->labels.get(key));
    if (values.empty()) {
      for (const Source& each : sources_) values.insert(each.node->labels.get(key));
    }
    values.erase(Symbol());
    std::vector<Labels> domains;
    absl::flat_hash_map<Symbol, std::size_t> fitting;
    for (const Symbol value : values) {
      domains.push_back({{key, value}});
      fitting[value] = OpeningFinder(wanted_, domains.back(), base_, table_, allowance_).fitting();
    }
    std::ranges::stable_sort(domains, std::greater{}, [&](const Labels& each) { return fitting[each.get(key)]; });
    return domains;
  }

  /// Nothing if the draft does what is wanted. No pods if it fails in a way that more room cannot mend.
  std::optional<Need> carry_out(const Draft& draft, PlanTrial& trial, const Evict& evict = &PlanTrial::evict) {
    // Pending pods do not wait for the plan to end.
    const auto offer_room_to = [&](std::span<const Pod* const> pods) {
      allowance_.spend(static_cast<double>(pods.size()));
      trial.offer(pods);
    };
    std::set<Symbol> cordoned;
    const auto cordon_only = [&](const std::set<Symbol>& nodes) {
      for (const Symbol node : nodes) trial.cordon(node);
      bool opens = false;
      for (const Symbol node : std::exchange(cordoned, nodes)) {
        if (nodes.contains(node)) continue;
        trial.uncordon(node);
        opens = true;
      }
      if (opens) offer_room_to(nodes.empty() ? contenders_.ahead : contenders_.queue);
    };
    for (std::size_t turn = 0; turn < draft.moves.size(); ++turn) {
      const Move& move = draft.moves[turn];
      std::set<Symbol> closed = move.is_guarded ? draft.reserved : std::set<Symbol>{};
      closed.insert(move.node);
      cordon_only(closed);
      evict(trial, Action::Kind::kEvict, move.node, {move.pods->begin(), move.pods->end()});
      if (std::optional<Setback> setback = trial.setback()) return Need{std::move(setback->unplaced), turn};
      offer_room_to(contenders_.tolerating);
    }
    cordon_only({});
    if (trial.setback()) return Need{};
    if (!trial.node_of(pod_).empty()) return std::nullopt;
    Need need{{}, draft.moves.size()};
    std::ranges::copy_if(wanted_, std::back_inserter(need.pods),
                         [&](const Pod* each) { return trial.node_of(*each).empty(); });
    return need;
  }

  /// Ends the draft's trial, so that its children can have theirs.
  std::vector<Draft> try_draft(const Draft& draft, const Labels& domain) {
    PlanTrial trial(base_);
    allowance_.spend(static_cast<double>(draft.pods));
    const std::optional<Need> need = carry_out(draft, trial);
    if (!need) {
      best = std::move(trial).finish();
      best_draft_ = draft;
      return {};
    }
    const bool is_detour = need->before_move < draft.moves.size();
    if (need->pods.empty() || draft.pods + 1 >= best_draft_.pods || (is_detour && draft.detours == 0)) return {};

    // A child reserves the nodes that it opens, so the pods that have moved will not be in the way there.
    if (!is_detour) {
      for (const Pod* each : trial.replacements()) take_off_node(*each, base_.state());
    }
    std::vector<Draft> children;
    OpeningFinder finder(need->pods, is_detour ? Labels{} : domain, base_, table_, allowance_);
    for (const Opening& opening : finder.find(sources_, trial, best_draft_.pods - 1 - draft.pods, breadth_, is_cut_)) {
      for (const bool is_guarded : {true, false}) {
        if (std::optional<Draft> child = with_opening(draft, opening, need->before_move, is_guarded))
          children.push_back(std::move(*child));
      }
    }
    return children;
  }

  static std::optional<Draft> with_opening(Draft draft, const Opening& opening, std::size_t before_move,
                                           bool is_guarded) {
    const Symbol node = opening.node->name;
    if (before_move < draft.moves.size()) {
      --draft.detours;
    } else {
      draft.reserved.insert(opening.landing.begin(), opening.landing.end());
      draft.detours -= is_guarded ? 0 : 1;
    }
    if (draft.detours < 0 || (!is_guarded && draft.reserved == std::set{node})) return std::nullopt;
    auto place = draft.moves.begin() + static_cast<std::ptrdiff_t>(before_move);
    for (const EvictionUnit* unit : opening.leaving) {
      // A detour may take a pod that was to move later.
      if (std::ranges::count(draft.moves, unit, &Move::pods) > 0) return std::nullopt;
      place = draft.moves.insert(place, {node, unit, is_guarded}) + 1;
    }
    draft.pods += count_pods(opening.leaving);
    return draft;
  }

  void extend(const Draft& draft, const Labels& domain) {
    std::vector<std::pair<const EvictionUnit*, bool>> in_any_order;
    for (const Move& each : draft.moves) in_any_order.emplace_back(each.pods, each.is_guarded);
    std::ranges::sort(in_any_order);
    if (draft.pods >= best_draft_.pods || !seen_.insert(std::move(in_any_order)).second) return;
    if (!allowance_.has(1)) {
      is_cut_ = true;
      return;
    }
    for (const Draft& child : try_draft(draft, domain)) extend(child, domain);
  }

  const Pod& pod_;
  std::span<const Pod* const> wanted_;
  const Contenders& contenders_;
  std::vector<Source> sources_;
  TrialCluster& base_;
  AmountTable table_;
  Allowance allowance_;
  Draft best_draft_{.pods = SIZE_MAX};
  std::size_t breadth_ = 0;
  bool is_cut_ = false;
  absl::flat_hash_set<std::vector<std::pair<const EvictionUnit*, bool>>> seen_;
};

std::vector<Source> list_sources(const MoveOptions& options, TrialCluster& base,
                                 const absl::flat_hash_set<std::string>& just_placed) {
  const Obstacles obstacles(base, options);
  const auto is_just_placed = [&](const Pod* pod) { return just_placed.contains(pod->full_name()); };
  std::vector<Source> sources;
  for (const Node* node : options.selected_nodes(base.cluster)) {
    std::vector<EvictionUnit> movable = obstacles.examine(*node).movable;
    std::erase_if(movable, [&](const EvictionUnit& unit) { return std::ranges::any_of(unit, is_just_placed); });
    if (!movable.empty() && keeping_annotation(node->mark) == nullptr) sources.push_back({node, std::move(movable)});
  }
  return sources;
}

/// Plays the whole queue. If the pod gets a node, that is the room's plan. If not, the outcome becomes part of the
/// cluster.
bool fits_as_things_are(const Pod& pod, Cluster& cluster, const Engine& engine, Room& room,
                        absl::flat_hash_set<std::string>& just_placed) {
  ClusterState state(cluster);
  Play play(cluster, state, engine);
  const control::PodStore& store = play.store();
  play.on_change = [&](const Pod& each, int pods) {
    // By name, since the pod may be preempted and made again.
    const std::string& name = *just_placed.insert(each.full_name()).first;
    if (name == room.pod) room.node = pods > 0 ? store.node_of(each) : Symbol();
  };
  play.start();
  if (room.node.empty()) {
    std::move(play).settle(cluster);
    return false;
  }
  PlayResult& played = room.plan.drain.played = std::move(play).finish();
  std::erase_if(played.placements, [&](const Decision& each) {
    return each.pod->full_name() != room.pod &&
           (pod.pod_template->gang.empty() || gang_key(*each.pod) != gang_key(pod));
  });
  if (played.count_victims() == 0) played.replacements.clear();
  return true;
}

}  // namespace

Room make_room(const Pod& given, const MoveOptions& options, Cluster& cluster, const Engine& engine,
               absl::flat_hash_set<std::string> just_placed) {
  Room room{given.full_name(), given.node};
  if (given.holds_node()) return room;
  if (fits_as_things_are(given, cluster, engine, room, just_placed)) return room;

  const Pod& pod = *std::ranges::find_if(
      cluster.pods, [&](const Pod& each) { return each.is_pending() && each.full_name() == room.pod; });
  const Contenders contenders = find_contenders(pod, cluster);
  TrialCluster base(cluster, MoveOptions::drain_options(), contenders.queue, engine);
  RoomSearch search(pod, contenders, list_sources(options, base, just_placed), base, options);
  room.search_finished = search.run();
  if (search.best) {
    search.settle_ties();
    room.plan = std::move(*search.best);
  } else {
    // It may still fit, if it only lacked the company of a pod behind it in the queue.
    PlanTrial trial(base);
    trial.place(contenders.wanted);
    room.plan = std::move(trial).finish();
  }
  room.node = std::ranges::find(room.plan.drain.played.placements, &pod, &Decision::pod)->node;
  return room;
}

}  // namespace berth::plan
