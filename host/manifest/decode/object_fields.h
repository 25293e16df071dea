#pragma once

#include "host/manifest/decode/objects.h"
#include "host/manifest/decode/pool.h"
#include "host/manifest/parse/field.h"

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

/// What objects of every kind have.
struct ObjectFields {
  ObjectFields(const Field& whole, const DecodeContext& within)
      : root(whole), metadata(whole["metadata"]), spec(whole["spec"]), status(whole["status"]), context(within) {}

  Symbol name() const { return metadata["name"].required_symbol(); }
  /// Jobs and pods are often submitted with a prefix in place of a name.
  std::string_view name_or_prefix() const;
  Symbol name_space() const;
  bool is_from_server() const { return !metadata["uid"].text().empty(); }
  Owner owner() const;
  /// Of the object itself, or of a template within it.
  OriginalPtr original(const Field& part) const;

  const Field& root;
  Field metadata;
  Field spec;
  Field status;
  const DecodeContext& context;
};

std::string_view group_of(std::string_view api_version);

/// The PodGroup that a pod, or a template, names in any of the three dialects.
Symbol decode_gang_name(const Field& metadata, const Field& spec);
/// Its task in a Volcano Job.
Symbol decode_gang_role(const Field& metadata);

}  // namespace berth
