#pragma once

#include "host/manifest/parse/field.h"
#include "host/model/profile.h"

namespace berth {

/// Applies a profile's `pluginConfig`. Arguments that cannot change a decision are only checked.
void decode_plugin_args(const Field& plugin_config, Profile& profile);

}  // namespace berth
