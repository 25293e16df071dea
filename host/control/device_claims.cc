#include "host/control/device_claims.h"

#include <fmt/format.h>

#include "host/model/requests.h"
#include "host/rules/devices/allocator.h"

namespace berth::control {
namespace {

void leave_to_classes(std::span<const Symbol> resources, Node& node) {
  for (const Symbol each : resources) {
    if (node.allocatable.get(each) == Quantity()) node.allocatable[each] = Quantity::from_units(kServedByClass);
  }
}

std::string find_missing_claim(const Cluster& cluster) {
  for (const Pod& pod : cluster.pods) {
    if (!pod.holds_node() || pod.terminating) continue;
    for (const PodClaim& entry : pod.spec().claims) {
      const std::optional<ClaimKey> key = claim_key(pod, entry);
      if (!key || entry.source == PodClaim::Source::kExtendedResource || cluster.resource_claims.contains(*key))
        continue;
      return fmt::format("the input lacks the ResourceClaim of running pod {}, so any device may be in use",
                         pod.full_name());
    }
  }
  return "";
}

}  // namespace

void note_device_gaps(Cluster& cluster) {
  if (cluster.devices->classes.empty()) return;
  auto devices = std::make_shared<Devices>(*cluster.devices);
  devices->gap = find_missing_claim(cluster);
  for (const ResourceQuota& quota : cluster.admission.quotas) {
    for (const auto& [name, amount] : quota.hard) {
      if (name.text().ends_with(".deviceclass.resource.k8s.io/devices") ||
          name.text() == "count/resourceclaims.resource.k8s.io")
        devices->namespaces_with_quota.insert(quota.name_space);
    }
  }
  cluster.devices = std::move(devices);
}

void serve_extended_resources(Cluster& cluster, std::span<Pod> others) {
  if (cluster.devices->classes.empty()) return;
  auto devices = std::make_shared<Devices>(*cluster.devices);
  std::vector<Symbol>& served = devices->served_resources;
  using SpecPtr = std::shared_ptr<const PodSpec>;
  absl::flat_hash_map<SpecPtr, SpecPtr> changed;
  const auto with_entries = [&](const SpecPtr& spec) {
    const auto [entry, is_new] = changed.try_emplace(spec, spec);
    if (!is_new || !spec) return entry->second;
    for (const auto& [name, quantity] : aggregate(*spec, &Container::requests)) {
      const PodClaim claim{names::kExtendedResources, PodClaim::Source::kExtendedResource, name};
      if (!is_scalar(name) || quantity == Quantity() || devices->class_for(name) == nullptr ||
          std::ranges::count(spec->claims, claim) > 0)
        continue;
      PodSpec next = *entry->second;
      next.claims.push_back(claim);
      entry->second = std::make_shared<const PodSpec>(std::move(next));
      if (std::ranges::count(served, name) == 0) served.push_back(name);
    }
    return entry->second;
  };
  for (const std::span<Pod> pods : {std::span(cluster.pods), others}) change_specs(pods, with_entries);
  for (Workload& each : cluster.workloads) each.change_specs(with_entries);
  if (served.empty()) return;
  for (NodePtr& each : cluster.nodes) {
    Node node = *each;
    leave_to_classes(served, node);
    each = std::make_shared<const Node>(std::move(node));
  }
  cluster.devices = std::move(devices);
}

void release_claims(std::span<const Pod* const> pods, Cluster& cluster) {
  if (cluster.resource_claims.empty()) return;
  ClaimLedger ledger(cluster);
  for (const Pod* pod : pods) {
    for (const ClaimChange& change : ledger.release(*pod)) ledger.apply(change);
  }
  cluster.resource_claims = ledger.claims();
}

void unbind_claims(std::span<Pod* const> pods, Cluster& cluster) {
  release_claims(std::vector<const Pod*>(pods.begin(), pods.end()), cluster);
  for (Pod* pod : pods) pod->claim_names.reset();
}

void adopt_slices(const Cluster& model, Cluster& cluster) {
  const Symbol node = model.nodes.front()->name;
  if (model.devices->slices.empty() || std::ranges::count(cluster.nodes, node, &Node::name) > 0) return;
  auto devices = std::make_shared<Devices>(*cluster.devices);
  for (const auto& [name, slice] : model.devices->slices) {
    if (slice->node == node) devices->slices[Symbol(fmt::format("{}/{}", node.text(), name.text()))] = slice;
  }
  cluster.devices = std::move(devices);
}

SliceCopier::SliceCopier(Symbol like, const Cluster& cluster) : served_resources_(cluster.devices->served_resources) {
  for (const auto& [name, slice] : cluster.devices->slices) {
    if (slice->node == like) slices_.push_back(slice);
  }
}

void SliceCopier::add(Node& node, Devices& devices) const {
  leave_to_classes(served_resources_, node);
  for (const SlicePtr& model : slices_) {
    auto slice = std::make_shared<ResourceSlice>(*model);
    const auto renamed = [&](Symbol name) { return Symbol(fmt::format("{}/{}", node.name.text(), name.text())); };
    slice->name = renamed(model->name);
    // Drivers mostly name a node's pool after the node.
    slice->pool = model->pool == model->node ? node.name : renamed(model->pool);
    slice->node = node.name;
    devices.slices[slice->name] = slice;
  }
}

}  // namespace berth::control
