#include "host/encode/pods/shape_writer.h"

#include "kernels/rules/preferences.h"

namespace berth {
namespace {

class ShapeWriter {
 public:
  ShapeWriter(const PodSpec& spec, const PodRequests& requests, std::span<AddedNodeRules> added, const Profile& profile,
              NodeLookup& nodes, ShapePools& pools)
      : spec_(spec),
        requests_(requests),
        added_(added),
        profile_(profile),
        nodes_(nodes),
        pools_(pools),
        shape_(pools.shapes.emplace_back(Shape{.containers = spec.container_count()})),
        notes_(pools.notes.emplace_back()),
        node_(nodes, pools.code) {}

  void write(std::int32_t scoring) {
    shape_.scoring = scoring;
    shape_.eligible = appended(pools_.code, [this] { write_filters(); });
    notes_.pinned_to = only_candidate(slice<const Instruction>(pools_.code, shape_.eligible), nodes_);
    shape_.taints = appended(pools_.preferences, [this] { write_soft_taints(); });
    shape_.affinity = appended(pools_.preferences, [this] { write_preferred_terms(); });
    shape_.images = appended(pools_.preferences, [this] { write_images(); });
    shape_.fit = appended(pools_.asks, [this] { write_fit(); });
    shape_.scored = appended(pools_.asks, [this] {
      if (scores(Plugin::kNodeResourcesFit)) write_scored(RequestUse::kScore, profile_.scored_resources);
    });
    shape_.balanced = appended(pools_.asks, [this] {
      const auto is_requested = [this](const auto& each) { return requests_.amount(RequestUse::kHeld, each.name) > 0; };
      const bool is_skipped = profile_.rules().has(Since::kBalanceSkipsEmptyRequests) &&
                              std::ranges::none_of(profile_.balanced_resources, is_requested);
      if (scores(Plugin::kBalancedAllocation) && !is_skipped) {
        write_scored(RequestUse::kHeld, profile_.balanced_resources);
      }
    });
    shape_.is_plain = is_plain();
  }

 private:
  bool scores(Plugin plugin) const { return profile_.weight(plugin) > 0; }

  bool starts(ShapeNotes::Stage stage, Plugin plugin, Point point = Point::kFilter) {
    notes_.stage_starts[stage] = next_id(pools_.code);
    return profile_.runs(plugin, point);
  }

  void write_filters() {
    node_.in_set(nodes_.present());
    if (starts(ShapeNotes::kNamed, Plugin::kNodeAffinity, Point::kPreFilter)) {
      if (const auto named = spec_.node_affinity.named_nodes()) node_.is_one_of(*named);
    }
    if (starts(ShapeNotes::kCordon, Plugin::kNodeUnschedulable) && !is_tolerated(kCordonTaint, spec_.tolerations)) {
      node_.is_not_cordoned();
    }
    if (starts(ShapeNotes::kTaints, Plugin::kTaintToleration)) node_.has_no_untolerated_taint(spec_.tolerations);
    if (starts(ShapeNotes::kEnforcedAffinity, Plugin::kNodeAffinity) && profile_.added_affinity.required) {
      node_.matches_any(*profile_.added_affinity.required);
    }
    if (starts(ShapeNotes::kOwnAffinity, Plugin::kNodeAffinity)) node_.is_selected_by(spec_);
    const std::int32_t first = notes_.stage_starts[ShapeNotes::kAdded] = next_id(pools_.code);
    for (AddedNodeRules& each : added_) {
      each.code.begin = next_id(pools_.code) - first;
      if (profile_.runs(each.plugin, Point::kFilter)) {
        for (const NodeRule& rule : each.all_of) node_.matches_any(rule);
      }
      each.code.end = next_id(pools_.code) - first;
    }
    notes_.stage_starts.back() = next_id(pools_.code);
  }

  void prefer_set(SetId set, std::int64_t weight) {
    pools_.preferences.push_back({appended(pools_.code, [&] { node_.in_set(set); }), weight});
  }

  void write_soft_taints() {
    if (!scores(Plugin::kTaintToleration)) return;
    for (const NodeIndex::TaintLayer* layer : nodes_.taint_layers()) {
      const std::int32_t begin = next_id(pools_.code);
      if (layer->effect == TaintEffect::kPreferNoSchedule && node_.has_untolerated_taint(*layer, spec_.tolerations))
        pools_.preferences.push_back({{begin, next_id(pools_.code)}, 1});
    }
  }

  void write_preferred_terms() {
    if (!scores(Plugin::kNodeAffinity)) return;
    for (const NodeAffinity* affinity : {&profile_.added_affinity, &spec_.node_affinity}) {
      for (const PreferredNodeTerm& each : affinity->preferred) {
        if (!each.term.can_match()) continue;
        pools_.preferences.push_back({appended(pools_.code, [&] { node_.matches_any({&each.term, 1}); }), each.weight});
      }
    }
  }

  void write_images() {
    if (!scores(Plugin::kImageLocality)) return;
    for (const NodeLookup::Image& image : nodes_.images_of(spec_))
      prefer_set(image.nodes, image_weight(image.bytes, image.holders, nodes_.node_count(), shape_.containers));
  }

  void write_fit() {
    if (!profile_.runs(Plugin::kNodeResourcesFit, Point::kFilter)) return;
    const std::int32_t first = next_id(pools_.asks);
    pools_.asks.push_back(make_ask(kPods, free_column(kPods), 1, 0));
    for (const auto& [name, quantity] : requests_.total(RequestUse::kFilter)) {
      if (quantity == Quantity{} || !is_tracked(name) || profile_.ignores(name)) continue;
      const ResourceId resource = nodes_.resource(name).id;
      pools_.asks.push_back(make_ask(resource, free_column(resource), quantity.amount(name), 0));
    }
    std::ranges::sort(pools_.asks.begin() + first + 1, pools_.asks.end(), {}, &Ask::free);
  }

  void write_scored(RequestUse use, std::span<const WeightedResource> resources) {
    for (const auto& [name, weight] : resources) {
      const std::int64_t amount = requests_.amount(use, name);
      if (!is_scored(name, amount)) continue;
      const auto [resource, most_allocatable] = nodes_.resource(name);
      const bool is_nonzero = use == RequestUse::kScore && (resource == kCpu || resource == kMemory);
      const Column free = is_nonzero ? nonzero_free_column(resource) : free_column(resource);
      pools_.asks.push_back(make_ask(resource, free, amount, weight));
      shape_.needs_integers |= most_allocatable > kMaxVectorAmount;
    }
  }

  bool is_plain() const {
    const auto starts_with_cpu_and_memory = [&asks = pools_.asks](std::int32_t first) {
      return resource_of(asks[first].allocatable) == kCpu && resource_of(asks[first + 1].allocatable) == kMemory;
    };
    return profile_.strategy != Strategy::kRequestedToCapacityRatio && shape_.fit.size() >= 3 &&
           shape_.scored.size() == 2 && shape_.balanced.size() == 2 &&
           starts_with_cpu_and_memory(shape_.fit.begin + 1) && starts_with_cpu_and_memory(shape_.scored.begin) &&
           starts_with_cpu_and_memory(shape_.balanced.begin);
  }

  const PodSpec& spec_;
  const PodRequests& requests_;
  std::span<AddedNodeRules> added_;
  const Profile& profile_;
  NodeLookup& nodes_;
  ShapePools& pools_;
  Shape& shape_;
  ShapeNotes& notes_;
  ExpressionWriter node_;
};

}  // namespace

ShapeId write_shape(const PodSpec& spec, const PodRequests& requests, std::span<AddedNodeRules> added,
                    const SchedulerConfig& config, NodeLookup& nodes, ShapePools& pools) {
  const std::size_t profile = config.profile_index(spec);
  ShapeWriter(spec, requests, added, config.profile(profile), nodes, pools).write(static_cast<std::int32_t>(profile));
  return next_id(pools.shapes) - 1;
}

}  // namespace berth
