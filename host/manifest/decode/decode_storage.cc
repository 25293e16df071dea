#include "host/manifest/decode/decode_storage.h"

#include <fmt/format.h>

#include "host/manifest/decode/decode_rules.h"

namespace berth {
namespace {

struct DiskType {
  std::string_view source;
  std::string_view id_field;
  Volume::Kind kind;
  std::string_view provisioner;
};

constexpr std::array<DiskType, 7> kDiskTypes{{
    {"awsElasticBlockStore", "volumeID", Volume::Kind::kAwsDisk, "kubernetes.io/aws-ebs"},
    {"gcePersistentDisk", "pdName", Volume::Kind::kGceDisk, "kubernetes.io/gce-pd"},
    {"azureDisk", "diskURI", Volume::Kind::kOtherDisk, "kubernetes.io/azure-disk"},
    {"cinder", "volumeID", Volume::Kind::kOtherDisk, "kubernetes.io/cinder"},
    {"portworxVolume", "volumeID", Volume::Kind::kOtherDisk, "kubernetes.io/portworx-volume"},
    {"iscsi", "iqn", Volume::Kind::kIscsi, ""},
    {"rbd", "image", Volume::Kind::kRbd, ""},
}};

/// From a pod's volume, or a PersistentVolume's spec.
std::optional<Volume> decode_disk(const Field& holder) {
  for (const DiskType& type : kDiskTypes) {
    const Field source = holder[type.source];
    if (!source) continue;
    Volume disk{.kind = type.kind,
                .id = source[type.id_field].required_symbol(),
                .driver = csi_driver_of(Symbol(type.provisioner)),
                .read_only = source["readOnly"].flag(),
                .monitors = source["monitors"].symbols()};
    if (type.kind == Volume::Kind::kRbd) {
      disk.id = Symbol(fmt::format("{}/{}", source["pool"] ? source["pool"].text() : "rbd", disk.id.text()));
    }
    return disk;
  }
  return std::nullopt;
}

std::optional<Symbol> decode_class_name(const Field& object) {
  const Field metadata = object["metadata"];
  const Field annotations = metadata["annotations"];
  if (const Field beta = annotations["volume.beta.kubernetes.io/storage-class"]) return beta.symbol();
  const Field spec = object["spec"];
  return spec["storageClassName"] ? std::optional(spec["storageClassName"].symbol()) : std::nullopt;
}

StorageSpec decode_storage_spec(const Field& object, const Field& sizes) {
  const Field spec = object["spec"];
  StorageSpec decoded{
      .storage_class = decode_class_name(object).value_or(Symbol()),
      .attributes_class = spec["volumeAttributesClassName"].symbol(),
      .is_block = spec["volumeMode"].one_of<bool>({{"", false}, {"Filesystem", false}, {"Block", true}})};
  if (const Field size = sizes["storage"]) decoded.size = size.quantity();
  spec["accessModes"].for_each([&](const Field& mode) {
    decoded.access_modes |= mode.one_of<AccessMode>({{"ReadWriteOnce", kReadWriteOnce},
                                                     {"ReadOnlyMany", kReadOnlyMany},
                                                     {"ReadWriteMany", kReadWriteMany},
                                                     {"ReadWriteOncePod", kReadWriteOncePod}});
  });
  return decoded;
}

/// Also serves templates, which need no name.
VolumeClaim decode_claim(const Field& object) {
  const Field metadata = object["metadata"];
  const Field annotations = metadata["annotations"];
  const Field spec = object["spec"];
  const Field resources = spec["resources"];
  const Field status = object["status"];
  VolumeClaim claim{.uid = metadata["uid"].symbol(),
                    .spec = decode_storage_spec(object, resources["requests"]),
                    .names_class = decode_class_name(object).has_value(),
                    .selector = decode_label_selector(spec["selector"]),
                    .volume = spec["volumeName"].symbol(),
                    .selected_node = annotations["volume.kubernetes.io/selected-node"].symbol(),
                    .bind_completed = static_cast<bool>(annotations["pv.kubernetes.io/bind-completed"]),
                    .lost = status["phase"].text() == "Lost",
                    .terminating = static_cast<bool>(metadata["deletionTimestamp"])};
  metadata["ownerReferences"].for_each([&](const Field& owner) {
    if (!owner["controller"].flag() || owner["kind"].text() != "Pod") return;
    claim.owner_pod = owner["name"].symbol();
    claim.owner_uid = digest_uid(owner["uid"].text());
  });
  return claim;
}

/// Upstream gives a volume's node affinity only the node's labels, so any test of a field passes.
NodeRule decode_volume_affinity(const Field& required) {
  NodeRule rule = decode_node_terms(required);
  for (NodeSelectorTerm& term : rule) {
    if (!std::exchange(term.on_name, {}).empty()) term.on_labels.push_back({{}, Operator::kDoesNotExist});
  }
  return rule;
}

PersistentVolume decode_persistent_volume(const Field& root) {
  const Field metadata = root["metadata"];
  const Field spec = root["spec"];
  const Field status = root["status"];
  // The volume controller makes a new volume Available at once.
  const bool is_new = !metadata["uid"] && !status["phase"];
  PersistentVolume volume{.name = metadata["name"].required_symbol(),
                          .labels = metadata["labels"].labels(),
                          .spec = decode_storage_spec(root, spec["capacity"]),
                          .available = is_new || status["phase"].text() == "Available",
                          .terminating = static_cast<bool>(metadata["deletionTimestamp"]),
                          .is_new = is_new};
  const Field affinity = spec["nodeAffinity"];
  if (const Field required = affinity["required"]) volume.affinity = decode_volume_affinity(required);
  if (const Field claim = spec["claimRef"])
    volume.claim = {claim["namespace"].symbol(), claim["name"].symbol(), claim["uid"].symbol()};
  if (const Field csi = spec["csi"]) {
    volume.attachment = {csi["driver"].required_symbol(), csi["volumeHandle"].required_symbol()};
    volume.is_csi = true;
  } else if (const std::optional<Volume> disk = decode_disk(spec); disk && !disk->driver.empty()) {
    volume.attachment = {disk->driver, disk->id};
  }
  return volume;
}

StorageClass decode_storage_class(const Field& root) {
  const Field metadata = root["metadata"];
  const Field annotations = metadata["annotations"];
  const auto decode_term = [](const Field& term) {
    return NodeSelectorTerm{term["matchLabelExpressions"].list([](const Field& each) {
      return Requirement{each["key"].required_symbol(), Operator::kIn, each["values"].symbols()};
    })};
  };
  return {metadata["name"].required_symbol(),
          root["provisioner"].symbol(),
          root["volumeBindingMode"].one_of<bool>({{"", false}, {"Immediate", false}, {"WaitForFirstConsumer", true}}),
          annotations["storageclass.kubernetes.io/is-default-class"].text() == "true" ||
              annotations["storageclass.beta.kubernetes.io/is-default-class"].text() == "true",
          decode_time(metadata["creationTimestamp"]),
          root["allowedTopologies"].list(decode_term)};
}

CsiNodeObject decode_csi_node(Symbol name, const Field& drivers) {
  CsiNodeObject node{name};
  drivers.for_each([&](const Field& driver) {
    if (driver["topologyKeys"].size() == 0) node.drivers_without_topology.push_back(driver["name"].symbol());
    const Field allocatable = driver["allocatable"];
    if (const Field count = allocatable["count"]) node.limits[driver["name"].required_symbol()] = count.int32(0);
  });
  return node;
}

std::optional<StorageCapacity> decode_capacity(const Field& root) {
  const Field largest = root[root["maximumVolumeSize"] ? "maximumVolumeSize" : "capacity"];
  std::optional<LabelSelector> topology = decode_label_selector(root["nodeTopology"]);
  if (!topology || !largest) return std::nullopt;
  return StorageCapacity{root["storageClassName"].required_symbol(), std::move(*topology), largest.signed_quantity()};
}

}  // namespace

std::vector<Volume> decode_volumes(const Field& volumes) {
  std::vector<Volume> kept;
  volumes.for_each([&](const Field& item) {
    std::optional<Volume> volume;
    if (const Field claim = item["persistentVolumeClaim"]) {
      volume = {.kind = Volume::Kind::kClaim, .id = claim["claimName"].required_symbol()};
    } else if (const Field ephemeral = item["ephemeral"]) {
      volume = {.kind = Volume::Kind::kEphemeral, .claim_template = decode_claim(ephemeral["volumeClaimTemplate"])};
    } else {
      volume = decode_disk(item);
    }
    if (volume) kept.emplace_back(std::move(*volume)).name = item["name"].required_symbol();
  });
  return kept;
}

void add_claim_templates(const Field& templates, std::vector<Volume>& volumes) {
  std::vector<Volume> all = templates.list([](const Field& item) {
    const Field metadata = item["metadata"];
    return Volume{.kind = Volume::Kind::kClaimTemplate,
                  .name = metadata["name"].required_symbol(),
                  .claim_template = decode_claim(item)};
  });
  for (Volume& volume : volumes) {
    if (std::ranges::find(all, volume.name, &Volume::name) == all.end()) all.push_back(std::move(volume));
  }
  volumes = std::move(all);
}

std::optional<StorageObject> decode_storage(std::string_view group, std::string_view kind, const Field& root,
                                            Symbol default_namespace) {
  if (!group.empty() && group != "storage.k8s.io") return std::nullopt;
  const Field metadata = root["metadata"];
  const Field spec = root["spec"];
  const auto name = [&] { return metadata["name"].required_symbol(); };
  if (group.empty()) {
    if (kind == "PersistentVolume") return decode_persistent_volume(root);
    if (kind != "PersistentVolumeClaim") return std::nullopt;
    VolumeClaim claim = decode_claim(root);
    claim.name_space = decode_namespace(metadata, default_namespace);
    claim.name = name();
    return claim;
  }
  if (kind == "StorageClass") return decode_storage_class(root);
  if (kind == "CSINode") return decode_csi_node(name(), spec["drivers"]);
  if (kind == "CSIDriver") return CsiDriverObject{name(), spec["storageCapacity"].flag()};
  if (kind == "CSIStorageCapacity")
    return CapacityObject{decode_namespace(metadata, default_namespace), name(), decode_capacity(root)};
  if (kind != "VolumeAttachment") return std::nullopt;
  const Field source = spec["source"];
  return AttachmentObject{name(), spec["nodeName"].symbol(), spec["attacher"].symbol(),
                          source["persistentVolumeName"].symbol()};
}

}  // namespace berth
