#pragma once

#include <absl/functional/function_ref.h>

#include "host/model/decision.h"
#include "host/model/profile.h"
#include "host/rules/devices/allocator.h"

namespace berth {

/// DynamicResources, for one attempt of one pod. It holds until the ledger next changes.
class PodClaims {
 public:
  struct Entry {
    Symbol name;
    ClaimPtr claim;  ///< One that berth makes is not in the ledger until it is allocated.
  };

  /// What the search finds on a node, in little room.
  struct Finding {
    AllocationResult::Kind kind = AllocationResult::kAllocated;
    std::int16_t score = 0;  ///< For the alternatives that were chosen, before it is normalised.
  };

  /// Throws AttemptError if the pod is held back, fails PreFilter, or is not modelled.
  PodClaims(const Pod& pod, const Profile& profile, const ClaimLedger& ledger, std::int32_t nodes);

  std::span<const Entry> entries() const { return entries_; }
  /// Those that have no allocation yet, and count on the node.
  std::vector<ClaimToAllocate> to_allocate(const Node& node) const;
  bool has_alternatives() const;

  Finding search(const Node& node, std::span<const DevicePool> pools) const;
  Finding search(const Node& node) const { return search(node, ledger_.catalog().pools_for(node)); }
  /// Whether filter() can pass a node, or fail it otherwise, for more than its finding.
  bool has_allocated_claims() const;
  Objections filter(const Node& node, Finding finding) const;
  /// For a node to which filter() gives Reason::kError.
  AttemptError error_on(const Node& node) const;
  /// The node's score, before it is normalised.
  std::int64_t raw_score(const Node& node, Finding finding) const;

  /// PostFilter: the first claim that no other pod reserves, and that is out of reach of a node which only such
  /// claims have ruled out. Null if there is none.
  ClaimPtr claim_to_free(absl::FunctionRef<bool(const NodeRule&)> rules_out_a_node) const;

  /// The pod's claims once it has the node, which must pass.
  std::vector<ClaimChoice> reserve(const Node& node) const;

 private:
  ClaimPtr find_claim(const PodClaim& entry, ClaimKey key) const;
  void check_requests(const ResourceClaim& claim, std::int32_t nodes) const;
  const ResourceClaim* first_full_claim() const;

  const Pod& pod_;
  const Profile& profile_;
  const ClaimLedger& ledger_;
  std::vector<Entry> entries_;
};

/// Gives the best raw score 100.
void normalise_device_scores(std::vector<std::int64_t>& scores);

}  // namespace berth
