#pragma once

#include "host/solver/preemption/resource_trial.h"
#include "host/solver/reserve_context.h"

namespace berth {

Brackets brackets_of(std::span<const Ask> fit);

/// Puts a queue's shapes of about one size together, so that they can share CostFloors.
class SizeClasses {
 public:
  SizeClasses(const ReserveContext& context, std::size_t most);

  Brackets of(ShapeId shape) const;

 private:
  bool classify(std::int64_t steps, std::size_t most);

  const ReserveContext& context_;
  std::vector<Brackets> classes_;  ///< Empty if even the coarsest would be too many. Each shape then stands alone.
  std::vector<std::int32_t> class_of_shape_;
};

}  // namespace berth
