#include "host/encode/shapes.h"

#include "kernels/rules/preferences.h"

namespace berth {
namespace {

/// The range that `write` appends to the pool.
template <class Pool, class Write>
Range appended(const Pool& pool, const Write& write) {
  const std::int32_t begin = next_id(pool);
  write();
  return {begin, next_id(pool)};
}

template <class T>
std::string_view bytes_of(const AlignedVector<T>& pool, Range range) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(pool.data() + range.begin), range.size() * sizeof(T)};
}

}  // namespace

ShapeTable::ShapeTable(NodeTable& nodes, NodeIndex& index, const SchedulerConfig& config)
    : nodes_(nodes), index_(index), config_(config) {
  for (const Profile& profile : config.profiles) {
    scorings_.push_back({
        .strategy = profile.strategy,
        .curve = appended(curves_, [&] { curves_.insert(curves_.end(), profile.curve.begin(), profile.curve.end()); }),
        .fit_weight = profile.weight(Plugin::kNodeResourcesFit),
        .balance_weight = profile.weight(Plugin::kBalancedAllocation),
        .taint_weight = profile.weight(Plugin::kTaintToleration),
        .affinity_weight = profile.weight(Plugin::kNodeAffinity),
        .image_weight = profile.weight(Plugin::kImageLocality),
        .tie_mask = profile.strategy == Strategy::kLeastAllocated ? kByPodsThenName : kByName,
    });
  }
}

void ShapeTable::reserve(std::size_t shapes) {
  shapes_.reserve(shapes);
  notes_.reserve(shapes);
  shape_ids_.reserve(shapes);
  // Room for typical shapes, which costs nothing until it is used.
  code_.reserve(shapes * 32);
  asks_.reserve(shapes * 8);
  preferences_.reserve(shapes * 4);
}

ShapeId ShapeTable::add(const PodSpec& spec, const PodRequests& requests) {
  Shape shape{.scoring = static_cast<std::int32_t>(config_.profile_index(spec)), .containers = spec.container_count()};
  const Profile& profile = config_.profiles[shape.scoring];
  ShapeNotes notes;
  shape.eligible = appended(code_, [&] { notes = write_filters(spec, profile); });
  notes.pinned_to = only_candidate(slice<const Instruction>(code_, shape.eligible), index_.sets());
  write_preferences(spec, profile, shape);

  shape.fit = appended(asks_, [&] { write_fit(requests, profile); });
  shape.scored = appended(asks_, [&] {
    if (profile.weight(Plugin::kNodeResourcesFit) > 0)
      write_scored(requests, RequestUse::kScore, profile.scored_resources, shape);
  });
  shape.balanced = appended(asks_, [&] {
    const auto is_requested = [&](const WeightedResource& each) {
      return requests.amount(RequestUse::kHeld, each.name) > 0;
    };
    if (profile.weight(Plugin::kBalancedAllocation) > 0 &&
        std::ranges::any_of(profile.balanced_resources, is_requested)) {
      write_scored(requests, RequestUse::kHeld, profile.balanced_resources, shape);
    }
  });

  shape.is_plain = is_plain(shape);

  const ShapeId added = next_id(shapes_);
  shapes_.push_back(shape);
  notes_.push_back(notes);
  const ShapeId id = shape_ids_.find_or_add(hash(added), added, [&](ShapeId other) { return equal(added, other); });
  if (id != added) {
    shapes_.pop_back();
    notes_.pop_back();
    code_.resize(shape.eligible.begin);
    asks_.resize(shape.fit.begin);
    preferences_.resize(shape.taints.begin);
  }
  return id;
}

ShapeNotes ShapeTable::write_filters(const PodSpec& spec, const Profile& profile) {
  ExpressionWriter node(index_, code_);
  ShapeNotes notes;
  const auto starts = [&](ShapeNotes::Stage stage, Plugin plugin, Point point = Point::kFilter) {
    notes.stage_starts[stage] = next_id(code_);
    return profile.runs(plugin, point);
  };
  node.in_set(index_.present());
  if (starts(ShapeNotes::kNamed, Plugin::kNodeAffinity, Point::kPreFilter)) {
    if (const auto named = spec.node_affinity.named_nodes()) node.is_one_of(*named);
  }
  if (starts(ShapeNotes::kCordon, Plugin::kNodeUnschedulable) && !is_tolerated(kCordonTaint, spec.tolerations)) {
    node.is_not_cordoned();
  }
  if (starts(ShapeNotes::kTaints, Plugin::kTaintToleration)) node.has_no_untolerated_taint(spec.tolerations);
  if (starts(ShapeNotes::kEnforcedAffinity, Plugin::kNodeAffinity) && profile.added_affinity.required) {
    node.matches_any(*profile.added_affinity.required);
  }
  if (starts(ShapeNotes::kOwnAffinity, Plugin::kNodeAffinity)) node.is_selected_by(spec);
  notes.stage_starts.back() = next_id(code_);
  return notes;
}

void ShapeTable::write_preferences(const PodSpec& spec, const Profile& profile, Shape& shape) {
  ExpressionWriter node(index_, code_);
  const auto prefer_set = [&](SetId set, std::int64_t weight) {
    preferences_.push_back({appended(code_, [&] { node.in_set(set); }), weight});
  };
  const auto prefer_term = [&](const PreferredNodeTerm& each) {
    if (each.term.can_match())
      preferences_.push_back({appended(code_, [&] { node.matches_any({&each.term, 1}); }), each.weight});
  };
  const auto prefer_image = [&](const Container& container) {
    if (const auto image = index_.image(container.image)) {
      const auto holders = std::ssize(index_.sets().members(image->nodes));
      prefer_set(image->nodes, image_weight(image->bytes, holders, nodes_.node_count(), shape.containers));
    }
  };
  shape.taints = appended(preferences_, [&] {
    if (profile.weight(Plugin::kTaintToleration) == 0) return;
    for (const auto& [taint, nodes] : index_.taints()) {
      if (!taint.is_hard() && !is_tolerated(taint, spec.tolerations) && !index_.sets().members(nodes).empty())
        prefer_set(nodes, 1);
    }
  });
  shape.affinity = appended(preferences_, [&] {
    if (profile.weight(Plugin::kNodeAffinity) == 0) return;
    std::ranges::for_each(profile.added_affinity.preferred, prefer_term);
    std::ranges::for_each(spec.node_affinity.preferred, prefer_term);
  });
  shape.images = appended(preferences_, [&] {
    if (profile.weight(Plugin::kImageLocality) == 0) return;
    std::ranges::for_each(spec.init_containers, prefer_image);
    std::ranges::for_each(spec.containers, prefer_image);
  });
}

void ShapeTable::write_fit(const PodRequests& requests, const Profile& profile) {
  if (!profile.runs(Plugin::kNodeResourcesFit, Point::kFilter)) return;
  const std::int32_t first = next_id(asks_);
  asks_.push_back(make_ask(kPods, free_column(kPods), 1, 0));
  for (const auto& [name, quantity] : requests.total(RequestUse::kFilter)) {
    if (quantity == Quantity{} || !is_tracked(name) || profile.ignores(name)) continue;
    const ResourceId resource = nodes_.resource(name);
    asks_.push_back(make_ask(resource, free_column(resource), quantity.amount(name), 0));
  }
  std::ranges::sort(asks_.begin() + first + 1, asks_.end(), {}, &Ask::free);
}

bool ShapeTable::is_plain(const Shape& shape) const {
  const auto starts_with_cpu_and_memory = [this](std::int32_t first) {
    return resource_of(asks_[first].allocatable) == kCpu && resource_of(asks_[first + 1].allocatable) == kMemory;
  };
  return scorings_[shape.scoring].strategy != Strategy::kRequestedToCapacityRatio && shape.fit.size() >= 3 &&
         shape.scored.size() == 2 && shape.balanced.size() == 2 && starts_with_cpu_and_memory(shape.fit.begin + 1) &&
         starts_with_cpu_and_memory(shape.scored.begin) && starts_with_cpu_and_memory(shape.balanced.begin);
}

void ShapeTable::write_scored(const PodRequests& requests, RequestUse use, std::span<const WeightedResource> resources,
                              Shape& shape) {
  for (const auto& [name, weight] : resources) {
    const std::int64_t amount = requests.amount(use, name);
    if (!is_scored(name, amount)) continue;
    const ResourceId resource = nodes_.resource(name);
    const bool is_nonzero = use == RequestUse::kScore && (resource == kCpu || resource == kMemory);
    asks_.push_back(
        make_ask(resource, is_nonzero ? nonzero_free_column(resource) : free_column(resource), amount, weight));
    shape.needs_integers |= nodes_.most_allocatable(resource) > kMaxVectorAmount;
  }
}

Range ShapeTable::code_of(ShapeId id) const {
  const Shape& shape = shapes_[id];
  const bool has_preferences = shape.mask_count() > 1;
  return {shape.eligible.begin,
          has_preferences ? preferences_[shape.images.end - 1].expression.end : shape.eligible.end};
}

std::size_t ShapeTable::hash(ShapeId id) const {
  const Shape& shape = shapes_[id];
  std::int64_t weights = shape.scoring;
  for (const Preference& each : slice<const Preference>(preferences_, {shape.taints.begin, shape.images.end})) {
    weights = (weights * 101 + each.weight) % (std::int64_t{1} << 50);
  }
  return absl::HashOf(bytes_of(code_, code_of(id)), bytes_of(asks_, {shape.fit.begin, shape.balanced.end}), weights);
}

bool ShapeTable::equal(ShapeId a, ShapeId b) const {
  const auto outline = [this](ShapeId id) {
    const Shape& shape = shapes_[id];
    auto stages = notes_[id].stage_starts;
    for (std::int32_t& start : stages) start -= shape.eligible.begin;
    return std::tuple(shape.scoring, shape.images.empty() ? 0 : shape.containers, stages, shape.fit.size(),
                      shape.scored.size(), shape.taints.size(), shape.affinity.size(), bytes_of(code_, code_of(id)),
                      bytes_of(asks_, {shape.fit.begin, shape.balanced.end}));
  };
  const auto preferences = [this](ShapeId id) {
    return slice<const Preference>(preferences_, {shapes_[id].taints.begin, shapes_[id].images.end});
  };
  return outline(a) == outline(b) &&
         std::ranges::equal(preferences(a), preferences(b), {}, &Preference::weight, &Preference::weight);
}

Range ShapeTable::add_expression(const Code& expression) {
  const auto [entry, is_new] = expressions_.try_emplace(expression);
  if (is_new) entry->second = appended(code_, [&] { code_.insert(code_.end(), expression.begin(), expression.end()); });
  return entry->second;
}

void ShapeTable::fill(Tables& tables) const {
  tables.shapes = shapes_;
  tables.code = code_;
  tables.asks = asks_;
  tables.preferences = preferences_;
  tables.scorings = scorings_;
  tables.curves = curves_;
}

}  // namespace berth
