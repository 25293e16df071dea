// kube-scheduler's search for devices on one node. It finds the same first solution, and meets the same errors.
#pragma once

#include "host/model/rules.h"
#include "host/rules/devices/claim_ledger.h"

namespace berth {

struct ClaimToAllocate {
  const ClaimKey* key;
  const ClaimSpec* spec;
};

struct AllocationResult {
  enum Kind : std::uint8_t { kAllocated, kNoDevices, kInvalidPools, kError, kNotModelled };

  Kind kind;
  std::vector<Allocation> allocations;  ///< For each claim.
  std::string problem;                  ///< For kError and kNotModelled.
};

AllocationResult allocate(std::span<const ClaimToAllocate> claims, std::span<const DevicePool> pools,
                          const ClaimLedger& ledger, Rules rules);

/// NAMESPACE/NAME, with the name that users are told a claim from a template has.
std::string display_name(const ClaimKey& key);

}  // namespace berth
