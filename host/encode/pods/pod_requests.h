#pragma once

#include "host/encode/nodes/node_table.h"
#include "host/model/requests.h"

namespace berth {

/// A pod's total requests for each use, worked out once where they are all the same.
class PodRequests {
 public:
  explicit PodRequests(const PodSpec& spec);
  PodRequests(const PodRequests&) = delete;
  PodRequests& operator=(const PodRequests&) = delete;

  const ResourceList& total(RequestUse use) const {
    return plain_ != nullptr ? *plain_ : totals_[static_cast<int>(use)];
  }
  std::int64_t amount(RequestUse use, Symbol resource) const { return total(use).get(resource).amount(resource); }

  /// `id_of(name)` gives a ResourceId.
  template <class IdOf>
  Charge charge(const IdOf& id_of) const {
    Charge charge;
    for (const auto& [name, quantity] : total(RequestUse::kHeld)) {
      if (is_tracked(name)) charge.parts.push_back({free_column(id_of(name)), quantity.amount(name)});
    }
    charge.parts.push_back({nonzero_free_column(kCpu), amount(RequestUse::kHeldNonZero, names::kCpu)});
    charge.parts.push_back({nonzero_free_column(kMemory), amount(RequestUse::kHeldNonZero, names::kMemory)});
    return charge;
  }

 private:
  const ResourceList* plain_ = nullptr;
  std::array<ResourceList, 4> totals_;
};

}  // namespace berth
