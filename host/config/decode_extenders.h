#pragma once

#include "host/manifest/parse/field.h"
#include "host/model/scheduler_config.h"

namespace berth {

/// Also tells the profiles of the resources that are `ignoredByScheduler`.
void decode_extenders(const Field& field, SchedulerConfig& config);

Pem decode_pem(const Field& file, const Field& data);
/// An absent or zero one is `usual`.
std::chrono::milliseconds decode_duration(const Field& field, std::chrono::milliseconds usual);

}  // namespace berth
