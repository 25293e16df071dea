#pragma once

#include "host/manifest/parse/field.h"
#include "host/model/profile.h"

namespace berth {

/// Merges a profile's `plugins` with the default lists, as kube-scheduler does.
void decode_plugin_lists(const Field& plugins, Profile& profile);

/// Null for a name that is no plugin's.
const PluginInfo* find_plugin(std::string_view name);

}  // namespace berth
