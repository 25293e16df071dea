#include "tests/support/random_devices.h"

namespace berth::test {
namespace {

class RandomDevices {
 public:
  RandomDevices(RandomCluster& random, Cluster& cluster) : random_(random), cluster_(cluster) {}

  void add_classes_and_slices() {
    for (const Symbol driver : {gpu_, nic_})
      devices.classes[driver] = {driver, {Symbol(fmt::format("device.driver == '{}'", driver.text()))}};
    for (const NodePtr& node : cluster_.nodes) {
      if (random_.chance(85)) add_slice({.driver = gpu_, .pool = node->name, .node = node->name});
    }
    add_slice({.driver = nic_, .pool = Symbol("everywhere")});
    add_slice({.driver = random_.one_of({nic_, gpu_}),
               .pool = Symbol("zonal"),
               .node_selector = {{{{{names::kZone, Operator::kIn, {random_.numbered("z", 3)}}}}}}});
    for (int count = 0; count < 6; ++count) specs_.push_back(claim_spec());
  }

  /// A claim of its own from a template, or one that other pods may share.
  void give_claim(Pod& pod) {
    const Symbol name_space = pod.pod_template->name_space;
    const int kind = random_.below(static_cast<int>(specs_.size()));
    const Symbol name(fmt::format("claim{}", kind));
    const bool is_shared = random_.chance(20);
    devices.templates[{name_space, name}] = specs_[kind];
    const ClaimKey key{name_space, name.text()};
    cluster_.resource_claims.try_emplace(key, std::make_shared<const ResourceClaim>(ResourceClaim{key, specs_[kind]}));
    add_entry({name, is_shared ? PodClaim::Source::kClaim : PodClaim::Source::kTemplate, name}, pod);
  }

  /// The next device of its node. With `is_left_over`, the claim holds it for a pod that has yet to come.
  void give_device(Pod& pod, Symbol node, bool is_left_over) {
    const ClaimKey key{pod.pod_template->name_space, "held-by-" + pod.name};
    const Symbol device(fmt::format("d{}", next_device_[node]++));
    const Allocation allocation{{{Symbol("r0"), {gpu_, node, device}}},
                                {{{.on_name = {{Symbol("metadata.name"), Operator::kIn, {node}}}}}}};
    ResourceClaim claim{key, specs_.front(), allocation};
    if (!is_left_over) claim.reserved_for = {{pod.name}};
    cluster_.resource_claims[key] = std::make_shared<const ResourceClaim>(std::move(claim));
    add_entry({Symbol("held"), PodClaim::Source::kClaim, Symbol(key.second)}, pod);
  }

  Devices devices;

 private:
  static void add_entry(const PodClaim& entry, Pod& pod) {
    PodSpec spec = pod.spec();
    spec.claims.push_back(entry);
    pod.pod_template = changed_template(
        *pod.pod_template, [&](PodTemplate& own) { own.spec = std::make_shared<const PodSpec>(std::move(spec)); });
  }

  void add_slice(ResourceSlice slice) {
    slice.name = slice.pool;
    slice.slices_in_pool = random_.chance(3) ? 2 : 1;
    for (int count = random_.below(6); count > 0; --count) {
      DeviceDescription description{slice.driver};
      description.attributes[Symbol("x/model")] = random_.numbered("m", 2);
      description.attributes[Symbol("x/serial")] = std::int64_t{random_.below(1000)};
      if (random_.chance(98)) description.attributes[Symbol("x/numa")] = std::int64_t{random_.below(2)};
      slice.devices.push_back({Symbol(fmt::format("d{}", random_.chance(1) ? 0 : slice.devices.size())), description});
    }
    devices.slices[slice.name] = std::make_shared<const ResourceSlice>(slice);
  }

  DeviceAsk ask(Symbol name, Symbol full_name) {
    DeviceAsk made{name, full_name, random_.chance(85) ? gpu_ : nic_, {}, random_.one_of({1, 1, 1, 1, 2, 2, 3, 0})};
    if (random_.chance(50)) {
      made.selectors.emplace_back(
          random_.one_of({"device.attributes['x'].model == 'm0'",
                          "cel.bind(x, device.attributes['x'], x.model == 'm1')", "device.attributes['x'].numa == 0",
                          "device.attributes['x'].serial < 700", "size(device.attributes['x']) == 3"}));
    }
    return made;
  }

  ClaimSpecPtr claim_spec() {
    ClaimSpec spec;
    for (int count = random_.one_of({1, 1, 2}); count > 0; --count) {
      const Symbol name(fmt::format("r{}", spec.requests.size()));
      DeviceRequest& request = spec.requests.emplace_back(DeviceRequest{name, {}, random_.chance(30)});
      if (!request.has_alternatives) request.asks.emplace_back(ask(name, name)).is_admin = random_.chance(10);
      for (const char* each : {"a", "b"}) {
        if (request.has_alternatives)
          request.asks.push_back(ask(Symbol(each), Symbol(fmt::format("{}/{}", name.text(), each))));
      }
    }
    if (random_.chance(25)) spec.constraints.push_back({{}, Symbol("x/numa")});
    return std::make_shared<const ClaimSpec>(std::move(spec));
  }

  RandomCluster& random_;
  Cluster& cluster_;
  Symbol gpu_{"gpu"};
  Symbol nic_{"nic"};
  std::vector<ClaimSpecPtr> specs_;
  absl::flat_hash_map<Symbol, int> next_device_;
};

}  // namespace

void add_devices(RandomCluster& random, Cluster& cluster) {
  RandomDevices made(random, cluster);
  made.add_classes_and_slices();
  for (Pod& pod : cluster.pods) {
    if (pod.holds_node() && random.chance(25)) made.give_device(pod, pod.node, false);
    if (!pod.is_pending()) continue;
    if (random.chance(5)) made.give_device(pod, random.node_name(), true);
    if (random.chance(50)) made.give_claim(pod);
  }
  cluster.devices = std::make_shared<const Devices>(std::move(made.devices));
}

}  // namespace berth::test
