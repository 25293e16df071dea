#include "host/manifest/decode/object_fields.h"

#include "host/manifest/decode/decode_rules.h"
#include "host/manifest/decode/decode_storage.h"

namespace berth {
std::string_view group_of(std::string_view api_version) {
  const auto slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

Symbol decode_gang_name(const Field& metadata, const Field& spec) {
  const Field group = spec["schedulingGroup"];
  if (const Field name = group["podGroupName"]) return name.symbol();
  if (const Field reference = spec["workloadRef"]) {
    const std::string_view key = reference["podGroupReplicaKey"].text();
    return Symbol(fmt::format("{}/{}{}{}", reference["name"].required_text(), reference["podGroup"].required_text(),
                              key.empty() ? "" : "/", key));
  }
  const Field labels = metadata["labels"];
  if (const Field name = labels["scheduling.x-k8s.io/pod-group"]) return name.symbol();
  const Field annotations = metadata["annotations"];
  const Field name = annotations["scheduling.k8s.io/group-name"];
  return name ? name.symbol() : Symbol();
}

Symbol decode_gang_role(const Field& metadata) {
  const Field annotations = metadata["annotations"];
  const Field labels = metadata["labels"];
  return (annotations["volcano.sh/task-spec"] ? annotations : labels)["volcano.sh/task-spec"].symbol();
}

std::string_view ObjectFields::name_or_prefix() const {
  const Field prefix = metadata["generateName"];
  if (metadata["name"] || !prefix) return metadata["name"].required_text();
  return prefix.required_text();
}

Symbol ObjectFields::name_space() const { return decode_namespace(metadata, context.default_namespace); }

Owner ObjectFields::owner() const {
  Owner found;
  metadata["ownerReferences"].for_each([&](const Field& reference) {
    if (!reference["controller"].flag()) return;
    found = {owner_kind(group_of(reference["apiVersion"].text()), reference["kind"].text()),
             reference["name"].required_symbol()};
  });
  return found;
}

OriginalPtr ObjectFields::original(const Field& part) const {
  if (context.keep == Keep::kNothingMore || !part) return nullptr;
  const Field its_metadata = part["metadata"];
  const bool keeps_json = context.keep == Keep::kAnnotationsAndJson;
  if (!keeps_json && !its_metadata["annotations"]) return nullptr;
  return std::make_shared<const Original>(
      Original{its_metadata["annotations"].labels(), keeps_json ? part.json() : ""});
}

}  // namespace berth
