#include "tests/support/random_additions.h"

#include "host/rules/extensions.h"
#include "tests/support/random_devices.h"

namespace berth::test {
namespace {

template <class Change>
void change_template(Pod& pod, const Change& change) {
  PodTemplate changed = *pod.pod_template;
  change(changed);
  pod.pod_template = std::make_shared<const PodTemplate>(std::move(changed));
}

class RandomStorage {
 public:
  explicit RandomStorage(RandomCluster& random) : random_(random) {}

  void add_classes_and_limits(const Cluster& cluster) {
    for (const char* name : {"c0", "c1", "c2"}) {
      const Symbol provisioner =
          random_.chance(50) ? random_.numbered("driver", 2) : Symbol("kubernetes.io/no-provisioner");
      storage.classes[Symbol(name)] = {Symbol(name), provisioner, true,
                                       false,        0,           random_.chance(30) ? rule() : NodeRule{}};
      for (int count = random_.below(4); count > 0; --count)
        storage.capacities.push_back({Symbol(name), {rule()[0].on_labels}, size()});
    }
    storage.drivers_with_capacity.insert(Symbol("driver0"));
    for (const NodePtr& node : cluster.nodes) {
      if (random_.chance(70))
        add_volume(random_.chance(50) ? NodeRule{{{{names::kHostname, Operator::kIn, {node->name}}}}} : rule());
      if (random_.chance(30)) continue;
      CsiNode& limits = storage.nodes[node->name] = {{{random_.numbered("driver", 2), 1 + random_.below(3)}}};
      if (random_.chance(10)) limits.attached.push_back({random_.numbered("driver", 2), random_.numbered("pv", 20)});
    }
  }

  Volume volume(Symbol name_space) {
    using enum Volume::Kind;
    if (random_.chance(15)) {
      return {
          random_.one_of({kAwsDisk, kGceDisk}), {}, random_.numbered("disk", 3), Symbol("driver0"), random_.chance(50)};
    }
    // Some pods share a claim.
    const Symbol name = random_.chance(25) ? random_.numbered("shared", 4) : next_name("claim");
    if (!storage.claims.contains({name_space, name}) && random_.chance(98)) add_claim({name_space, name});
    return {kClaim, {}, name};
  }

  Storage storage;

 private:
  Symbol next_name(std::string_view prefix) { return Symbol(fmt::format("{}{}", prefix, names_++)); }
  Quantity size() { return Quantity::from_units(1 + random_.below(4)); }
  NodeRule rule() {
    if (random_.chance(20)) return {{{{Symbol("disk"), Operator::kExists}}}};
    return {{{{names::kZone, Operator::kIn, {random_.numbered("z", 3), random_.numbered("z", 3)}}}}};
  }

  PersistentVolume& add_volume(NodeRule affinity) {
    const Symbol name = next_name("pv");
    PersistentVolume& volume = storage.volumes[name] = {
        .name = name,
        .spec = {random_.numbered("c", 3), {}, size(), static_cast<std::uint8_t>(random_.chance(80) ? 0xF : 1)},
        .attachment = Attachment{random_.numbered("driver", 2), name},
        .available = random_.chance(95)};
    if (random_.chance(85)) volume.affinity = std::move(affinity);
    if (random_.chance(20)) volume.labels[names::kZone] = Symbol(random_.one_of({"z0", "z1__z2"}));
    return volume;
  }

  void add_claim(VolumeClaim claim) {
    claim.spec = {
        random_.numbered("c", 3), {}, size(), random_.one_of({kReadWriteOnce, kReadWriteOnce, kReadWriteOncePod})};
    if (random_.chance(45)) {
      PersistentVolume& volume = add_volume(rule());
      volume.claim = {claim.name_space, claim.name};
      volume.spec = claim.spec;
      claim.bind_completed = random_.chance(85);
      if (claim.bind_completed) claim.volume = random_.chance(97) ? volume.name : Symbol("gone");
    } else if (random_.chance(5)) {
      claim.selected_node = random_.node_name();
    }
    storage.claims[{claim.name_space, claim.name}] = claim;
  }

  RandomCluster& random_;
  int names_ = 0;
};

/// Keeps nodes below seven eighths of their cpu, and likes those with many pods.
class Headroom final : public plugin::Filter, public plugin::Score {
 public:
  std::optional<plugin::Rejection> filter(const plugin::Pod& pod, const plugin::Node& node) const override {
    if (node.label("generation") == "0") return plugin::Rejection{"node(s) were old"};
    if (8 * (node.requested("cpu") + pod.request("cpu")) <= 7 * node.allocatable("cpu")) return std::nullopt;
    return plugin::Rejection{"node(s) had no headroom", true};
  }
  std::int64_t score(const plugin::Pod& /*pod*/, const plugin::Node& node) const override {
    return std::min<std::int64_t>(100, 7 * node.requested("pods"));
  }
};

/// Decides by the last letters of names.
class Whims final : public ExtenderCalls {
 public:
  std::vector<Verdict> filter(const Pod& pod, std::vector<const Node*> nodes) override {
    if (pod.name.ends_with("13") && !nodes.empty()) throw AttemptError(Outcome::kError, "unlucky");
    std::vector<Verdict> rejected;
    for (const Node* node : nodes) {
      if (whim(pod, *node) < 2) rejected.push_back({node, {{Reason::kStated, Symbol("whim"), whim(pod, *node) == 0}}});
    }
    return rejected;
  }
  std::vector<std::int64_t> prioritize(const Pod& pod, std::span<const Node* const> nodes) override {
    std::vector<std::int64_t> points;
    for (const Node* node : nodes) points.push_back(10 * whim(pod, *node) - 30);
    return points;
  }
  void preempt(const Pod& pod, std::vector<Eviction>& candidates) override {
    std::erase_if(candidates, [&](const Eviction& each) { return whim(pod, *each.node) == 2; });
    for (Eviction& each : candidates) {
      if (whim(pod, *each.node) == 3) each.victims = {each.potential_victims.back()};
    }
  }

 private:
  static int whim(const Pod& pod, const Node& node) { return (pod.name.back() + node.name.text().back()) % 7; }
};

Plugin headroom_plugin() {
  static const Plugin id = [] {
    register_plugin({"Headroom", true, true});
    return all_plugins().back().id;
  }();
  return id;
}

}  // namespace

void add_preemption(RandomCluster& random, Cluster& cluster) {
  for (int count = 0; count < 5; ++count) {
    cluster.budgets.push_back(
        {random.numbered("ns", 2), {}, LabelSelector::of({{Symbol("app"), random.numbered("a", 6)}}), random.below(4)});
  }
  const int nominated_percent = random.one_of({0, 3, 20});
  for (Pod& pod : cluster.pods) {
    if (pod.is_pending() && random.chance(nominated_percent)) pod.nominated = random.node_name();
    if (pod.is_pending() && random.chance(30))
      change_template(pod, [&](PodTemplate& from) { from.priority = 50 * random.below(7); });
  }
}

void add_volumes(RandomCluster& random, Cluster& cluster) {
  RandomStorage storage(random);
  storage.add_classes_and_limits(cluster);
  for (Pod& pod : cluster.pods) {
    if (random.chance(60)) continue;
    PodSpec spec = pod.spec();
    do {
      spec.volumes.push_back(storage.volume(pod.pod_template->name_space));
    } while (random.chance(25));
    change_template(pod, [&](PodTemplate& from) { from.spec = std::make_shared<const PodSpec>(spec); });
  }
  cluster.storage = std::make_shared<const Storage>(std::move(storage.storage));
}

void add_gangs(RandomCluster& random, Cluster& cluster) {
  Gang gang;
  TemplatePtr last_member;
  for (Pod& pod : cluster.pods) {
    if (gang.name.empty() || random.chance(8)) {
      gang = {pod.pod_template->name_space, Symbol("g" + pod.name), 1 + random.below(6),
              random.one_of({Symbol(), Symbol(), names::kZone, Symbol("rack")})};
      gang.is_disrupted_whole = random.chance(15);
      if (random.chance(95)) cluster.gangs[{gang.name_space, gang.name}] = gang;
      last_member = nullptr;
    }
    if (pod.pod_template->name_space != gang.name_space || random.chance(30)) continue;
    if (last_member && random.chance(70)) pod.pod_template = last_member;
    change_template(pod, [&](PodTemplate& from) { from.gang = gang.name; });
    last_member = pod.pod_template;
    if (pod.is_pending() && random.chance(5)) pod.node = random.node_name();
  }
}

void add_extensions(RandomCluster& random, SchedulerConfig& config) {
  Profile& profile = config.profiles[random.below(2)];
  const auto instance = std::make_shared<const Headroom>();
  profile.custom[headroom_plugin()] = {instance, instance};
  profile.set_weight(headroom_plugin(), 1 + random.below(3));
  for (const Point point : {Point::kFilter, Point::kScore}) {
    std::vector<Plugin> plugins = profile.at(point);
    plugins.insert(plugins.begin() + random.below(static_cast<int>(plugins.size())), headroom_plugin());
    profile.set_plugins(point, std::move(plugins));
  }
  if (random.chance(50)) return;
  config.extenders.push_back({.filter_verb = "filter"});
  config.extender_calls = std::make_shared<Whims>();
}

void add_some(RandomCluster& random, Cluster& cluster, SchedulerConfig& config) {
  if (random.chance(50)) add_preemption(random, cluster);
  if (random.chance(50)) add_volumes(random, cluster);
  if (random.chance(40)) add_gangs(random, cluster);
  if (random.chance(50) && config.rules().has(Since::kDeviceClaims)) add_devices(random, cluster);
  if (random.chance(25)) add_extensions(random, config);
}

}  // namespace berth::test
