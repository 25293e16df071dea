#include "host/solver/preemption/cost_floors.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include "host/solver/preemption/resource_trial.h"

namespace berth {
namespace {

/// Finds the least cost on one node, over every request within some brackets.
///
/// A request's victims are also those of any larger one that fits in the room they leave. So it is enough to try the
/// smallest request, and then those just too large for its victims, and so on.
class FloorSearch {
 public:
  FloorSearch(const PotentialVictims& victims, std::span<const PotentialVictims::NonViolatingVictim> non_violating)
      : non_violating_(non_violating), smallest_{&victims} {}

  void add(const Bracket& bracket, std::int64_t free) {
    if (has_room(free, bracket.most)) return;
    smallest_.needs.push_back({bracket.column, bracket.least - free});
    most_lacking_.push_back(bracket.most - free);
  }

  EvictionCost least_cost() { return least_from(smallest_); }

 private:
  EvictionCost least_from(const ResourceTrial& request) {
    if (--tries_left_ < 0) return {.top_priority = request.victims->lowest_priority()};
    ResourceTrial after = request;
    const std::optional<VictimChoice> choice = choose_victims(after, non_violating_, {});
    if (!choice) return {.violations = 1, .top_priority = INT32_MIN};
    EvictionCost least = choice->victims.empty() ? EvictionCost::never() : cost_of(*choice, non_violating_);
    for (std::size_t index = 0; index < request.needs.size(); ++index) {
      ResourceTrial larger = request;
      larger.needs[index].lacking += 1 - after.needs[index].lacking;
      if (larger.needs[index].lacking <= most_lacking_[index]) least = std::min(least, least_from(larger));
    }
    return least;
  }

  std::span<const PotentialVictims::NonViolatingVictim> non_violating_;
  ResourceTrial smallest_;
  absl::InlinedVector<std::int64_t, 4> most_lacking_;
  int tries_left_ = 16;
};

}  // namespace

CostFloors::CostFloors(const ReserveContext& context, VictimIndex& index) : context_(context), index_(index) {
  constexpr std::int64_t kFinestSteps = 128;
  constexpr std::size_t kMostFloors = std::size_t{1} << 21;
  constexpr std::size_t kMostClasses = 128;  // Each one costs a repair for every change.
  most_classes_ = std::min(kMostClasses, kMostFloors / index.by_node().size());
  for (std::int64_t steps = kFinestSteps; steps > 0 && !classify(steps);) steps /= 2;
}

/// Cuts the largest node's amount of each resource into steps. False, with no classes, if that makes too many.
bool CostFloors::classify(std::int64_t steps) {
  const Tables& tables = context_.queue.tables();
  using Cell = absl::InlinedVector<std::pair<Column, std::int64_t>, 4>;
  absl::flat_hash_map<Cell, std::int32_t> ids;
  std::vector<Brackets> classes;
  std::vector<std::int32_t> class_of_shape;
  for (const Shape& shape : tables.shapes) {
    const std::span<const Ask> asks = slice(tables.asks, shape.fit);
    Cell cell;
    for (const Ask& ask : asks) {
      const std::int64_t step = context_.state.nodes().most_allocatable(resource_of(ask.free)) / steps + 1;
      cell.emplace_back(ask.free, ask.amount / step);
    }
    const auto [entry, is_new] = ids.try_emplace(std::move(cell), next_id(classes));
    if (ids.size() > most_classes_) return false;
    Brackets& brackets = is_new ? classes.emplace_back() : classes[entry->second];
    brackets.resize(asks.size(), {.least = INT64_MAX});
    std::ranges::transform(brackets, asks, brackets.begin(), [](const Bracket& so_far, const Ask& ask) {
      return Bracket{ask.free, std::min(so_far.least, ask.amount), std::max(so_far.most, ask.amount)};
    });
    class_of_shape.push_back(entry->second);
  }
  classes_ = std::move(classes);
  class_of_shape_ = std::move(class_of_shape);
  return true;
}

EvictionCost CostFloors::floor_on(NodeId node, const Brackets& brackets, std::int32_t priority) const {
  PotentialVictims& victims = index_.by_node()[node];
  FloorSearch search(victims, victims.non_violating_below(priority, context_.state.budgets().allowed()));
  for (const Bracket& bracket : brackets) search.add(bracket, context_.queue.tables().column(bracket.column)[node]);
  return search.least_cost();
}

std::span<const EvictionCost> CostFloors::for_pod(const Attempt& attempt) {
  constexpr std::int32_t kUsesBeforeFloors = 3;
  if (classes_.empty()) return {};
  const Brackets& brackets = classes_[class_of_shape_[attempt.encoded.shape]];
  const std::int32_t priority = attempt.pod.pod_template->priority;
  VictimIndex::Floors& floors = index_.floors(brackets, priority, most_classes_);
  if (floors.uses < kUsesBeforeFloors) {
    ++floors.uses;
    return {};
  }
  const auto repair = [&](NodeId node) { floors.by_node[node] = floor_on(node, brackets, priority); };
  const std::size_t nodes = index_.by_node().size();
  if (const auto changed = floors.cursor.advance(index_.changes()); changed && changed->size() <= nodes) {
    std::ranges::for_each(*changed, repair);
  } else {
    floors.by_node.resize(nodes);
    tbb::parallel_for(0, next_id(floors.by_node), repair);
  }
  return floors.by_node;
}

}  // namespace berth
