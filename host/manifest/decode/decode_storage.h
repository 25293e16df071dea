#pragma once

#include "host/manifest/decode/objects.h"
#include "host/manifest/parse/field.h"

namespace berth {

/// Those of a pod's volumes that bear on scheduling.
std::vector<Volume> decode_volumes(const Field& volumes);
/// Puts a StatefulSet's claim templates first, in place of the volumes of the same names.
void add_claim_templates(const Field& templates, std::vector<Volume>& volumes);

/// Nothing, unless the kind is one of the storage kinds.
std::optional<StorageObject> decode_storage(std::string_view group, std::string_view kind, const Field& root,
                                            Symbol default_namespace);

}  // namespace berth
