#pragma once

#include <filesystem>

#include "host/manifest/parse/field.h"
#include "host/model/scheduler_config.h"

namespace berth {

/// Also tells the profiles of the resources that are `ignoredByScheduler`.
void decode_extenders(const Field& field, SchedulerConfig& config);

/// The data if there is any, or else the file, which must exist. A relative one is in `folder`.
Pem decode_pem(const Field& file, const Field& data, const std::filesystem::path& folder = {});
/// An absent or zero one is `usual`.
std::chrono::milliseconds decode_duration(const Field& field, std::chrono::milliseconds usual);

}  // namespace berth
