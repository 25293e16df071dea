#include "host/manifest/decode/decode_gang.h"

#include <fmt/format.h>

namespace berth {
namespace {

std::int32_t decode_min_count(const Field& policy) {
  const Field all_or_nothing = policy["gang"];
  if (!all_or_nothing && !policy["basic"]) policy.fail("must have gang or basic");
  return all_or_nothing ? all_or_nothing["minCount"].int32(1) : 0;
}

}  // namespace

Gang decode_coscheduling_gang(const ObjectFields& object) {
  const Field annotations = object.metadata["annotations"];
  return {.name_space = object.name_space(),
          .name = object.name(),
          .min_members = object.spec["minMember"].int32(0),
          .topology_key = annotations["berth/topology-key"].symbol(),
          .min_resources = object.spec["minResources"].resources()};
}

Gang volcano_gang(const ObjectFields& object, Symbol name, std::int32_t min_members,
                  SymbolMap<std::int32_t> min_by_role) {
  const Field annotations = object.metadata["annotations"];
  Gang gang{.name_space = object.name_space(),
            .name = name,
            .min_members = min_members,
            .topology_key = annotations["berth/topology-key"].symbol(),
            .counts_succeeded = true};
  std::int64_t of_all_roles = 0;
  for (const auto& [role, least] : min_by_role) of_all_roles += least;
  // Volcano drops the tasks' minimums where they add up to more than the whole's.
  if (of_all_roles <= min_members) gang.min_by_role = std::move(min_by_role);
  const Field topology = object.spec["networkTopology"];
  if (topology && topology["mode"].text() != "soft") gang.unmodelled_field = Symbol("a hard networkTopology");
  if (object.spec["subGroupPolicy"].size() > 0) gang.unmodelled_field = Symbol("a subGroupPolicy");
  return gang;
}

Gang decode_volcano_gang(const ObjectFields& object) {
  SymbolMap<std::int32_t> min_by_role;
  object.spec["minTaskMember"].for_each_member(
      [&](std::string_view role, const Field& least) { min_by_role[Symbol(role)] = least.int32(0); });
  return volcano_gang(object, object.name(), object.spec["minMember"].int32(0), std::move(min_by_role));
}

Gang decode_upstream_gang(const ObjectFields& object) {
  Gang gang{object.name_space(), object.name(), decode_min_count(object.spec["schedulingPolicy"])};
  const Field mode = object.spec["disruptionMode"];
  gang.is_disrupted_whole = mode.is_text() ? mode.one_of<bool>({{"", false}, {"Pod", false}, {"PodGroup", true}})
                                           : static_cast<bool>(mode["all"]);
  const Field constraints = object.spec["schedulingConstraints"];
  constraints["topology"].for_each([&](const Field& item) {
    if (!std::exchange(gang.topology_key, item["key"].required_symbol()).empty()) item.fail("only one key is allowed");
  });
  return gang;
}

std::vector<Gang> decode_workload_gangs(const ObjectFields& object) {
  return object.spec["podGroups"].list([&](const Field& group) {
    return Gang{object.name_space(), Symbol(fmt::format("{}/{}", object.name().text(), group["name"].required_text())),
                decode_min_count(group["policy"])};
  });
}

}  // namespace berth
