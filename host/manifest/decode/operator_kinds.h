// Where each operator's resources keep their pod templates and their counts.
#pragma once

#include <span>

#include "host/manifest/decode/object_fields.h"

namespace berth {

/// The pods that come from one template. A path has dots between its keys, and `*` for each item or member.
struct PodSetType {
  std::string_view path;  ///< From the kind's `spec`, to each set.
  std::string_view name;  ///< Of a set that has no key of its own, and no `name_field`.
  std::string_view name_field;
  std::string_view pod_template;  ///< From the set.
  std::int64_t (*count)(const Field& set, const Field& spec);
};

struct OperatorKind {
  std::string_view group;
  std::string_view kind;
  std::string_view spec;  ///< The path to what holds the sets.
  std::vector<PodSetType> sets;
  /// The labels in which pods get the names of the resource and of their set.
  std::string_view name_label;
  std::string_view set_label;
  /// Nothing if the pods are no gang.
  std::optional<Gang> (*gang)(const ObjectFields& object, Symbol name, std::span<const Workload> sets) = nullptr;
  /// With one of these, the operator adds rules to its pods that berth does not know.
  std::vector<std::string_view> unmodelled_keys;
};

/// Null for a kind that is not in the table.
const OperatorKind* find_operator_kind(std::string_view group, std::string_view kind);

}  // namespace berth
