// Volumes, claims and the objects that govern them.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include "host/base/find_in.h"
#include "host/model/quantity.h"
#include "host/model/selector.h"

namespace berth {

/// A node must match one of the terms.
using NodeRule = std::vector<NodeSelectorTerm>;

enum AccessMode : std::uint8_t { kReadWriteOnce = 1, kReadOnlyMany = 2, kReadWriteMany = 4, kReadWriteOncePod = 8 };

/// What a volume offers, or a claim asks for.
struct StorageSpec {
  Symbol storage_class;
  Symbol attributes_class;
  std::optional<Quantity> size;
  std::uint8_t access_modes = 0;
  bool is_block = false;

  bool operator==(const StorageSpec&) const = default;
  auto fields() const { return std::tie(storage_class, attributes_class, size, access_modes, is_block); }
};

/// Tells a pod from an earlier one of its name, in 8 bytes. 0 if there is no uid.
inline std::size_t digest_uid(std::string_view uid) {
  return uid.empty() ? 0 : std::hash<std::string_view>{}(uid) | 1U;
}

struct PersistentVolume;

struct VolumeClaim {
  Symbol name_space;
  Symbol name;
  Symbol uid;
  StorageSpec spec;
  bool names_class = false;  ///< Even an empty one. Otherwise a new claim gets the default.
  std::optional<LabelSelector> selector;
  Symbol volume;
  Symbol selected_node;
  Symbol owner_pod;
  std::size_t owner_uid = 0;  ///< See digest_uid().
  bool bind_completed = false;
  bool lost = false;
  bool terminating = false;

  /// The volume that a provisioner would make for it at once, which is not among the storage's own.
  std::shared_ptr<const PersistentVolume> provisioned;

  bool is_bound() const { return !volume.empty() && bind_completed; }

  bool operator==(const VolumeClaim&) const = default;
};

/// What takes one of a node's places for a CSI driver.
struct Attachment {
  Symbol driver;
  Symbol handle;
  const VolumeClaim* claim = nullptr;  ///< In place of a handle, while there is no volume.

  bool operator==(const Attachment&) const = default;
  auto fields() const { return std::tie(driver, handle, claim); }
};

struct PersistentVolume {
  struct ClaimRef {
    Symbol name_space;
    Symbol name;
    Symbol uid;
  };

  Symbol name;
  Labels labels;
  StorageSpec spec;
  std::optional<NodeRule> affinity;
  std::optional<Attachment> attachment;
  bool is_csi = false;
  std::optional<ClaimRef> claim;
  bool available = false;
  bool terminating = false;
  bool is_new = false;            ///< It has neither a uid nor a status.
  bool has_unknown_zone = false;  ///< A provisioner has yet to choose one.
};

/// One of a pod's volumes that bears on scheduling.
struct Volume {
  enum class Kind : std::uint8_t {
    kClaim,
    kEphemeral,      ///< Its claim is POD-NAME.
    kClaimTemplate,  ///< A StatefulSet's. Its claim is NAME-POD.
    kAwsDisk,
    kGceDisk,
    kIscsi,
    kRbd,
    kOtherDisk,
  };

  Kind kind;
  Symbol name;
  Symbol id;      ///< Of the claim or the disk.
  Symbol driver;  ///< That a disk counts under, if any.
  bool read_only = false;
  std::vector<Symbol> monitors;
  std::optional<VolumeClaim> claim_template;

  bool has_claim() const { return kind <= Kind::kClaimTemplate; }

  bool operator==(const Volume&) const = default;
  auto fields() const { return std::tie(kind, name, id); }
};

struct StorageClass {
  Symbol name;
  Symbol provisioner;
  bool waits_for_consumer = false;
  bool is_default = false;
  std::int64_t created = 0;
  NodeRule topologies;  ///< Empty for anywhere.

  bool provisions() const { return !provisioner.empty() && provisioner.text() != "kubernetes.io/no-provisioner"; }
};

struct StorageCapacity {
  Symbol storage_class;
  LabelSelector topology;
  Quantity largest_volume;
};

struct CsiNode {
  SymbolMap<std::int32_t> limits;    ///< By driver.
  std::vector<Attachment> attached;  ///< According to VolumeAttachments.
};

struct Storage {
  absl::node_hash_map<std::pair<Symbol, Symbol>, VolumeClaim> claims;
  absl::node_hash_map<Symbol, PersistentVolume> volumes;
  absl::node_hash_map<Symbol, StorageClass> classes;
  absl::node_hash_map<Symbol, CsiNode> nodes;
  absl::flat_hash_set<Symbol> drivers_with_capacity;
  absl::flat_hash_set<Symbol> drivers_without_topology;
  std::vector<StorageCapacity> capacities;
  Symbol default_class;

  /// Null if the claim has none, or that is missing.
  const PersistentVolume* volume_of(const VolumeClaim& claim) const {
    return claim.provisioned ? claim.provisioned.get() : find_in(volumes, claim.volume);
  }
};

/// The CSI driver that serves an in-tree provisioner. Any other name is a driver's already.
Symbol csi_driver_of(Symbol provisioner);

}  // namespace berth
