#include "host/manifest/decode/spelling.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace berth {
namespace {

/// Only as far down as a slip would pass unseen, and let a pod seem to fit.
struct Known {
  std::string_view name;
  std::vector<Known> below;
  bool is_complete = false;  ///< No other field may stand below it.
};

const std::vector<Known>& pod_spec_fields() {
  constexpr std::string_view kMust = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr std::string_view kShould = "preferredDuringSchedulingIgnoredDuringExecution";
  static const Known resources{"resources", {{"requests"}, {"limits"}}};
  static const std::vector<Known> container{
      {"name"}, {"image"}, resources, {"ports", {{"hostPort"}, {"name"}}}, {"restartPolicy"}};
  static const Known selector{"labelSelector", {{"matchLabels"}, {"matchExpressions"}}};
  static const std::vector<Known> term{selector,           {"topologyKey"},      {"namespaces"}, {"namespaceSelector"},
                                       {"matchLabelKeys"}, {"mismatchLabelKeys"}};
  static const std::vector<Known> terms{{kMust, term}, {kShould, {{"weight"}, {"podAffinityTerm", term}}}};
  static const std::vector<Known> fields{
      {"containers", container},
      {"nodeName"},
      {"tolerations"},
      {"affinity",
       {{"nodeAffinity", {{kMust}, {kShould}}, true}, {"podAffinity", terms, true}, {"podAntiAffinity", terms, true}},
       true},
      {"topologySpreadConstraints",
       {selector,
        {"topologyKey"},
        {"maxSkew"},
        {"whenUnsatisfiable"},
        {"minDomains"},
        {"matchLabelKeys"},
        {"nodeAffinityPolicy"},
        {"nodeTaintsPolicy"}}},
      {"nodeSelector"},
      {"initContainers", container},
      {"volumes", {{"persistentVolumeClaim"}, {"ephemeral"}}},
      resources,
      {"priority"},
      {"priorityClassName"},
      {"preemptionPolicy"},
      {"runtimeClassName"},
      {"schedulerName"},
      {"schedulingGates"},
      {"resourceClaims"},
      {"restartPolicy"},
      {"hostNetwork"}};
  return fields;
}

/// One bit for each letter that the text has, whatever its case.
std::uint32_t letters_of(std::string_view text) {
  std::uint32_t letters = 0;
  for (const char each : text) letters |= 1U << (each & 31);
  return letters;
}

/// Within a few edits, whatever the case.
bool resembles(std::string_view typed, std::string_view name) {
  const std::int64_t most_edits = name.size() <= 6 ? 1 : name.size() <= 20 ? 2 : 4;
  if (std::abs(std::ssize(typed) - std::ssize(name)) > most_edits) return false;
  // An edit takes away at most one letter, and brings at most one.
  if (std::popcount(letters_of(typed) ^ letters_of(name)) > 2 * most_edits) return false;
  absl::InlinedVector<int, 64> edits(name.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const char each : typed) {
    int diagonal = edits[0]++;
    for (std::size_t at = 1; at < edits.size(); ++at) {
      const int by_changing = diagonal + (absl::ascii_tolower(each) == absl::ascii_tolower(name[at - 1]) ? 0 : 1);
      diagonal = std::exchange(edits[at], std::min({by_changing, edits[at] + 1, edits[at - 1] + 1}));
    }
  }
  return edits.back() <= most_edits;
}

const Known* find_below(const Known& parent, std::string_view key) {
  const auto found = std::ranges::find(parent.below, key, &Known::name);
  return found != parent.below.end() ? &*found : nullptr;
}

/// What is wrong with a key that is not known where it stands. Empty if it may be a field that berth has no use for.
std::string diagnose_key(std::string_view key, const Known& here, const Known& above) {
  for (const Known& each : here.below) {
    if (resembles(key, each.name)) return fmt::format("did you mean \"{}\"?", each.name);
  }
  for (const Known& each : here.below) {
    if (find_below(each, key) != nullptr) return fmt::format("it belongs in {}", each.name);
  }
  if (find_below(above, key) != nullptr) return fmt::format("it belongs beside {}", here.name);
  if (!here.is_complete) return "";
  std::vector<std::string_view> names;
  std::ranges::transform(here.below, std::back_inserter(names), &Known::name);
  return fmt::format("{} has only {}", here.name, fmt::join(names, ", "));
}

void check_spelling(const Field& field, const Known& here, const Known& above, std::vector<FieldError>& slips) {
  if (field.is_list()) return field.for_each([&](const Field& item) { check_spelling(item, here, above, slips); });
  if (!field.is_object()) return;
  field.for_each_member([&](std::string_view key, const Field& member) {
    if (const Known* exact = find_below(here, key)) {
      if (!exact->below.empty()) check_spelling(member, *exact, here, slips);
    } else if (const std::string problem = diagnose_key(key, here, above); !problem.empty()) {
      slips.push_back(member.error("is ignored; " + problem));
    }
  });
}

/// Null if the object is not checked. A pod from an API server has no slips, but a workload may have been edited since.
const Known* spec_of(const Object& object) {
  static const Known pod{"spec", pod_spec_fields()};
  static const std::vector<Known> strategy{{"type"},
                                           {"rollingUpdate", {{"maxSurge"}, {"maxUnavailable"}, {"partition"}}}};
  static const Known workload{"spec",
                              {{"replicas"},
                               {"parallelism"},
                               {"completions"},
                               {"volumeClaimTemplates"},
                               {"strategy", strategy},
                               {"updateStrategy", strategy},
                               {"template", {pod}}}};
  static const Known cron_job{"spec", {{"jobTemplate", {workload}}}};
  static const Known budget{"spec", {{"minAvailable"}, {"maxUnavailable"}, {"selector"}}};
  static const Known gang{"spec", {{"minMember"}}};
  if (const auto* each = std::get_if<PodObject>(&object)) return each->admitted ? nullptr : &pod;
  if (const auto* each = std::get_if<std::unique_ptr<Workload>>(&object)) {
    return (*each)->id.kind == OwnerKind::kOther ? nullptr : (*each)->kind.text() == "CronJob" ? &cron_job : &workload;
  }
  if (std::holds_alternative<std::unique_ptr<DisruptionBudget>>(object)) return &budget;
  return std::holds_alternative<Gang>(object) ? &gang : nullptr;
}

}  // namespace

std::vector<FieldError> find_slips(const Object& object, const Field& root) {
  const Known* known = spec_of(object);
  if (known == nullptr) return {};
  std::vector<FieldError> slips;
  const Field spec = root["spec"];
  check_spelling(spec, *known, {}, slips);
  if (find_below(*known, "template") == nullptr) return slips;
  for (const Known& each : pod_spec_fields()) {
    if (const Field stray = spec[each.name])
      slips.push_back(stray.error("is ignored; it belongs in spec.template.spec"));
  }
  return slips;
}

void refuse_misspelt_kind(const Field& root, std::string_view group, std::string_view kind) {
  using Type = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Type, 15> kTypes{{{"Pod", "v1"},
                                                {"Node", "v1"},
                                                {"Namespace", "v1"},
                                                {"Service", "v1"},
                                                {"LimitRange", "v1"},
                                                {"PersistentVolume", "v1"},
                                                {"PersistentVolumeClaim", "v1"},
                                                {"ReplicationController", "v1"},
                                                {"Deployment", "apps/v1"},
                                                {"ReplicaSet", "apps/v1"},
                                                {"StatefulSet", "apps/v1"},
                                                {"DaemonSet", "apps/v1"},
                                                {"Job", "batch/v1"},
                                                {"CronJob", "batch/v1"},
                                                {"PodDisruptionBudget", "policy/v1"}}};
  // The group of a custom resource has a dot, and its kinds may be anything.
  if (group.find('.') != std::string_view::npos || kind.ends_with("List")) return;
  for (const auto& [known, version] : kTypes) {
    if (kind == known) root["apiVersion"].fail(fmt::format("must be {}", version));
    if (resembles(kind, known)) root["kind"].fail(fmt::format("must be spelt \"{}\"", known));
  }
  if (!std::ranges::all_of(kind, absl::ascii_isalnum)) root["kind"].fail("must have only ASCII letters and digits");
}

}  // namespace berth
