#pragma once

#include <absl/container/btree_set.h>

#include "host/encode/ids.h"
#include "host/encode/nodes/node_table.h"
#include "host/solver/filters/volumes/volume_usage.h"

namespace berth {

/// The free volumes and the provisioners of some storage classes, as each node sees them.
///
/// Volumes with the same node affinity form a *pool*, and nodes that reach the same pools and
/// provisioners share an *offer*. A zonal class has one offer a zone, so few verdicts cover every node.
class VolumeOffers {
 public:
  /// Sorted.
  using Classes = absl::InlinedVector<Symbol, 2>;

  /// The nodes that reject some claims, by reason. A mask that has never had a node is empty.
  struct Refusals {
    std::vector<Word> no_volume;
    std::vector<Word> no_capacity;
  };

  /// It holds until a node is new, or its labels change.
  VolumeOffers(const NodeTable& nodes, const VolumeUsage& usage, Classes classes);

  /// Call it before the others, whenever volumes may have been taken or freed.
  void follow_trades();

  /// For claims of those classes that have been promised nothing. It lasts until the next call.
  const Refusals& refusals(std::span<const VolumeClaim* const> delayed);
  std::optional<Reason> bind(std::span<const VolumeClaim* const> delayed, NodeId node,
                             std::vector<VolumeClaimBinding>& chosen) const;

 private:
  struct Pool {
    absl::btree_set<const PersistentVolume*, SmallerVolume> free;
    std::vector<std::int32_t> offers;
  };
  struct Provisioner {
    bool allows = true;
    std::optional<Quantity> largest_volume;

    bool operator==(const Provisioner&) const = default;
    auto fields() const { return std::tie(allows, largest_volume); }
  };
  struct Reach {
    absl::InlinedVector<std::int32_t, 2> pools;
    absl::InlinedVector<Provisioner, 1> provisioners;  ///< For each class.

    bool operator==(const Reach&) const = default;
    auto fields() const { return std::tie(pools, provisioners); }
  };
  struct Offer {
    Reach reach;
    std::vector<NodeId> nodes;
  };
  /// What an offer says to some claims, whatever the size of the last and largest.
  struct Verdict {
    std::int32_t sizes_served = 0;  ///< The first so many of `sizes_`.
    Reason reason{};                ///< For any other.

    std::optional<Reason> for_size(std::int32_t size) const {
      return size < sizes_served ? std::nullopt : std::optional(reason);
    }
  };
  /// Kept for claims that ask for the same, and repaired from the trades.
  struct Verdicts {
    std::vector<Verdict> by_offer;
    std::int32_t size = 0;  ///< The one that the refusals are for.
    Refusals refusals;
    JournalCursor cursor;
  };
  using Volumes = std::vector<const PersistentVolume*>;
  using Question = absl::InlinedVector<std::pair<StorageSpec, std::optional<LabelSelector>>, 1>;
  class OfferView;

  std::vector<Reach> find_reaches();
  void list_sizes();
  const Volumes* few_selected_by(const VolumeClaim& claim) const;
  Verdict judge(std::span<const VolumeClaim* const> delayed, std::int32_t offer);
  void judge_all(std::span<const VolumeClaim* const> delayed, Verdicts& verdicts);
  void change(Refusals& refusals, std::int32_t offer, std::optional<Reason> from, std::optional<Reason> to) const;
  void record(Verdicts& verdicts, std::int32_t offer, Verdict verdict) const;

  const NodeTable& nodes_;
  const VolumeUsage& usage_;
  Classes classes_;
  std::vector<Pool> pools_;
  absl::flat_hash_map<const PersistentVolume*, std::int32_t> pool_of_;
  absl::flat_hash_map<Labels::Entry, Volumes> with_label_;
  /// Every size at which a verdict could change, in order. A claim fares as the first that is not below its own.
  std::vector<std::optional<Quantity>> sizes_;
  std::vector<Offer> offers_;
  std::vector<std::int32_t> offer_of_;  ///< By node.
  JournalCursor cursor_;
  absl::flat_hash_map<Question, Verdicts> verdicts_;
  std::vector<VolumeClaimBinding> unused_choice_;
};

}  // namespace berth
