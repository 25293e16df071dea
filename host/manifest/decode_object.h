#pragma once

#include <optional>

#include "host/manifest/field.h"
#include "host/manifest/objects.h"
#include "host/manifest/pool.h"

namespace berth {

struct DecodeContext {
  Origin origin;
  Symbol default_namespace;
  Keep keep;
  Pool<PodSpec>::Door& specs;
  Pool<PodTemplate>::Door& templates;
  /// A typed list, such as a PodList, gives these to items that have none.
  std::string_view list_api_version;
  std::string_view list_kind;
};

/// Nothing, for a kind that has no bearing on placement. Throws FieldError.
std::optional<Object> decode_object(const Field& root, const DecodeContext& context);

/// "Pod shop/web", or as much of it as can be read.
std::string describe_object(const Field& root, const DecodeContext& context);

}  // namespace berth
