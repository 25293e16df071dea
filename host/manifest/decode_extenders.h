#pragma once

#include "host/manifest/field.h"
#include "host/model/profile.h"

namespace berth {

/// Also tells the profiles of the resources that are `ignoredByScheduler`.
void decode_extenders(const Field& field, SchedulerConfig& config);

}  // namespace berth
