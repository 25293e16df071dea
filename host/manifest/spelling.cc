#include "host/manifest/spelling.h"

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
};

const std::vector<Known>& pod_spec_fields() {
  constexpr std::string_view kMust = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr std::string_view kShould = "preferredDuringSchedulingIgnoredDuringExecution";
  static const Known resources{"resources", {{"requests"}, {"limits"}}};
  static const std::vector<Known> container{
      {"name"}, {"image"}, resources, {"ports", {{"hostPort"}}}, {"restartPolicy"}};
  static const Known selector{"labelSelector", {{"matchLabels"}, {"matchExpressions"}}};
  static const std::vector<Known> term{
      selector, {"namespaces"}, {"namespaceSelector"}, {"matchLabelKeys"}, {"mismatchLabelKeys"}};
  static const std::vector<Known> terms{{kMust, term}, {kShould, {{"podAffinityTerm", term}}}};
  static const std::vector<Known> fields{
      {"containers", container},
      {"nodeName"},
      {"tolerations"},
      {"affinity", {{"nodeAffinity", {{kMust}, {kShould}}}, {"podAffinity", terms}, {"podAntiAffinity", terms}}},
      {"topologySpreadConstraints",
       {selector, {"minDomains"}, {"matchLabelKeys"}, {"nodeAffinityPolicy"}, {"nodeTaintsPolicy"}}},
      {"nodeSelector"},
      {"initContainers", container},
      {"volumes", {{"persistentVolumeClaim"}, {"ephemeral"}}},
      resources,
      {"priorityClassName"},
      {"preemptionPolicy"},
      {"runtimeClassName"},
      {"schedulerName"},
      {"schedulingGates"},
      {"resourceClaims"},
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

void check_spelling(const Field& field, const std::vector<Known>& known, std::vector<FieldError>& slips) {
  if (field.is_list()) return field.for_each([&](const Field& item) { check_spelling(item, known, slips); });
  if (!field.is_object()) return;
  field.for_each_member([&](std::string_view key, const Field& member) {
    if (const auto exact = std::ranges::find(known, key, &Known::name); exact != known.end()) {
      if (!exact->below.empty()) check_spelling(member, exact->below, slips);
    } else if (const auto near =
                   std::ranges::find_if(known, [&](const Known& each) { return resembles(key, each.name); });
               near != known.end()) {
      slips.push_back(member.error(fmt::format("is ignored; did you mean \"{}\"?", near->name)));
    }
  });
}

}  // namespace

std::vector<FieldError> find_slips(const Field& object, bool is_workload) {
  std::vector<FieldError> slips;
  const Field spec = object["spec"];
  if (!is_workload) {
    check_spelling(spec, pod_spec_fields(), slips);
    return slips;
  }
  static const std::vector<Known> workload_fields{{"replicas"},
                                                  {"parallelism"},
                                                  {"completions"},
                                                  {"volumeClaimTemplates"},
                                                  {"template", {{"spec", pod_spec_fields()}}}};
  check_spelling(spec, workload_fields, slips);
  const Field from = spec["template"];
  for (const Field* parent : {&spec, &from}) {
    for (const Known& each : pod_spec_fields()) {
      if (const Field stray = (*parent)[each.name])
        slips.push_back(stray.error("is ignored; it belongs in spec.template.spec"));
    }
  }
  return slips;
}

}  // namespace berth
