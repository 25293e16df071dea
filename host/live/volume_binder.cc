#include "host/live/volume_binder.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/text.h"
#include "host/live/resources.h"

namespace berth::live {
namespace {

ObjectKey unscoped(Symbol name) { return {{}, std::string(name.text())}; }

bool is_reserved_for(const PersistentVolume& volume, const VolumeClaim& claim) {
  return volume.claim && volume.claim->name_space == claim.name_space && volume.claim->name == claim.name;
}

}  // namespace

VolumeBinder::~VolumeBinder() {  // NOLINT(bugprone-exception-escape)
  for (const auto& [target, original] : unanswered_) restore(target, original);
}

template <class T>
const T* VolumeBinder::find(const kube::Resource& resource, const ObjectKey& key) const {
  const StoredObject* stored = cache_.objects().find(resource, key);
  return stored != nullptr ? &std::get<T>(*std::get<std::unique_ptr<StorageObject>>(stored->object)) : nullptr;
}

void VolumeBinder::promise(const CachedPod& pod, const VolumeChoice& choice) {
  const Symbol node = pod.holds;
  const ObjectKey key{pod.pod.pod_template->name_space, std::string(choice.claim.text())};
  const VolumeClaim& claim = *find<VolumeClaim>(resources::kClaims, key);
  if (choice.volume.empty()) {
    if (claim.selected_node == node) return;
    VolumeClaim changed = claim;
    changed.selected_node = node;
    return write(
        {&resources::kClaims, key}, changed,
        fmt::format("/api/v1/namespaces/{}/persistentvolumeclaims/{}", claim.name_space.text(), claim.name.text()),
        {{"metadata", {{"annotations", {{"volume.kubernetes.io/selected-node", node}}}}}});
  }
  PersistentVolume changed = *find<PersistentVolume>(resources::kVolumes, unscoped(choice.volume));
  if (is_reserved_for(changed, claim)) return;
  changed.claim = {claim.name_space, claim.name, claim.uid};
  const Json reference{{"apiVersion", "v1"},
                       {"kind", "PersistentVolumeClaim"},
                       {"namespace", claim.name_space},
                       {"name", claim.name},
                       {"uid", claim.uid}};
  write({&resources::kVolumes, unscoped(choice.volume)}, changed,
        fmt::format("/api/v1/persistentvolumes/{}", choice.volume.text()),
        {{"metadata", {{"annotations", {{"pv.kubernetes.io/bound-by-controller", "yes"}}}}},
         {"spec", {{"claimRef", reference}}}});
}

void VolumeBinder::write(const Target& target, StorageObject changed, const std::string& path, Json fields) {
  const StoredObject& stored = *cache_.objects().find(*target.first, target.second);
  const std::string version = stored.version;
  unanswered_.insert_or_assign(target, Original{version, *std::get<std::unique_ptr<StorageObject>>(stored.object)});
  cache_.assume_storage(*target.first, target.second, std::move(changed));

  fields["metadata"]["resourceVersion"] = version;
  const kube::Request patch{"PATCH", path, to_text(fields), kube::kMergePatch};
  const auto answered = [this, target, version](const kube::Reply& reply) {
    if (reply.is_worth_retrying()) return true;
    const Original* latest = find_in(unanswered_, target);
    if (latest == nullptr || latest->version != version) return false;
    const auto original = unanswered_.extract(target);
    if (reply.ok() || reply.is_outdated()) return false;
    spdlog::warn("cannot bind {} {}: {}", target.first->kind, printable(target.second.name), reply.describe());
    restore(target, original.mapped());
    on_refusal_();
    return false;
  };
  writer_.push(Writer::kDecisions, {[patch] { return std::optional(patch); }, answered});
}

void VolumeBinder::restore(const Target& target, const Original& original) {
  const StoredObject* stored = cache_.objects().find(*target.first, target.second);
  if (stored != nullptr && stored->version == original.version)
    cache_.assume_storage(*target.first, target.second, original.object);
}

VolumeBinder::Progress VolumeBinder::progress(const CachedPod& pod, const VolumeChoice& choice) const {
  const Symbol node = pod.holds;
  const ObjectKey key{pod.pod.pod_template->name_space, std::string(choice.claim.text())};
  const auto refused = [&](std::string_view why) {
    return Progress{false, fmt::format(R"(claim "{}" {})", key.name, why)};
  };
  const auto* claim = find<VolumeClaim>(resources::kClaims, key);
  if (claim == nullptr || claim->terminating) return refused("was deleted");
  if (claim->is_bound()) {
    const auto* volume = find<PersistentVolume>(resources::kVolumes, unscoped(claim->volume));
    const StoredObject* host = cache_.objects().find(resources::kNodes, unscoped(node));
    if (volume == nullptr || host == nullptr) return {};
    const bool is_within_reach = !volume->affinity || satisfies(*std::get<NodePtr>(host->object), *volume->affinity);
    return is_within_reach ? Progress{true} : refused("was bound to a volume that the node cannot reach");
  }
  if (!claim->volume.empty()) return {};
  if (choice.volume.empty())
    return claim->selected_node == node ? Progress{} : refused("could not be provisioned on the node");
  const auto* volume = find<PersistentVolume>(resources::kVolumes, unscoped(choice.volume));
  return volume != nullptr && is_reserved_for(*volume, *claim) ? Progress{} : refused("did not get its volume");
}

}  // namespace berth::live
