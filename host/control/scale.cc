#include "host/control/scale.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "host/base/input_error.h"

namespace berth::control {

std::size_t find_workload(std::string_view kind, Symbol name, Symbol usual_namespace,
                          std::span<const Workload> workloads) {
  const std::optional<OwnerKind> built_in = parse_kind(kind);
  std::vector<std::size_t> found;
  for (std::size_t place = 0; place < workloads.size(); ++place) {
    const Workload& each = workloads[place];
    const bool has_kind =
        each.id.kind == built_in || absl::EqualsIgnoreCase(std::string(each.kind.text()), std::string(kind));
    if (!has_kind || each.id.name != name) continue;
    if (each.name_space == usual_namespace) return place;
    found.push_back(place);
  }
  if (found.size() == 1) return found.front();
  throw InputError(fmt::format("{} {} is {}", built_in ? kind_name(*built_in) : kind, name.text(),
                               found.empty() ? "not in the input" : "in several namespaces; choose one with -n"));
}

void scale_workload(std::string_view request, Symbol usual_namespace, std::span<Workload> workloads) {
  const std::size_t slash = request.find('/');
  const std::size_t equals = request.rfind('=');
  const std::int64_t count = parse_integer(request.substr(equals + 1)).value_or(-1);
  if (equals == std::string_view::npos || slash > equals || count < 0 || count > INT32_MAX)
    throw InputError(fmt::format("\"{}\" is not KIND/NAME=COUNT", request));
  const std::string_view kind = request.substr(0, slash);
  if (parse_kind(kind).value_or(OwnerKind::kDaemonSet) == OwnerKind::kDaemonSet)
    throw InputError(
        fmt::format("\"{}\" is not deployment, replicaset, statefulset, replicationcontroller or job", kind));

  Workload& workload =
      workloads[find_workload(kind, Symbol(request.substr(slash + 1, equals - slash - 1)), usual_namespace, workloads)];
  const auto is_its_owner = [&](const Workload& each) {
    return each.name_space == workload.name_space && each.id == workload.owner;
  };
  if (std::ranges::any_of(workloads, is_its_owner))
    throw InputError(
        fmt::format("{} {} would undo it; scale that", kind_name(workload.owner.kind), workload.owner.name.text()));
  workload.replicas = static_cast<std::int32_t>(count);
  workload.is_scaled = true;
}

}  // namespace berth::control
