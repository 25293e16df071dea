#include "host/live/volcano_status.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "host/base/find_in.h"
#include "host/base/json.h"
#include "host/base/text.h"
#include "host/live/resources.h"

namespace berth::live {
namespace {

/// If Volcano's own scheduler runs, it has by then given a new PodGroup a phase or a condition.
constexpr Duration kVolcanosTurn = 3s;

}  // namespace

void VolcanoStatus::review_soon() {
  if (reviewing_ || cache_.objects().of(resources::kVolcanoGangs).empty()) return;
  reviewing_ = loop_.after(1s, [this] { review(); });
}

void VolcanoStatus::review() {
  reviewing_.reset();
  const ObjectStore::Objects& groups = cache_.objects().of(resources::kVolcanoGangs);
  absl::erase_if(written_, [&](const auto& each) { return !groups.contains(each.first); });
  absl::flat_hash_map<GangKey, Members> members;
  for (const auto& [key, each] : cache_.pods()) {
    if (each.pod.pod_template->gang.empty()) continue;
    Members& own = members[gang_key(each.pod)];
    (config_.find_profile(each.pod.spec().scheduler_name) ? own.has_ours : own.has_others) = true;
    own.running += each.pod.holds_node() && !each.pod.terminating ? 1 : 0;
  }
  const Gangs& gangs = cache_.state(false).gangs();
  for (const auto& [key, group] : groups) {
    const GangKey name{key.name_space, std::get<Gang>(group.object).name};
    Written& written = written_.try_emplace(key, Written{.first_seen = loop_.now()}).first->second;
    const Members own = members[name];
    const bool is_unclaimed = !own.has_others && !group.gang_status.is_claimed;
    written.is_ours |= own.has_ours || (is_unclaimed && loop_.now() >= written.first_seen + kVolcanosTurn);
    if (!written.is_ours && is_unclaimed) review_soon();
    const std::string_view phase = phase_of(gangs.at(name), own);
    if (written.is_ours && (own.has_ours || !own.has_others) && phase != group.gang_status.phase &&
        std::exchange(written.version, group.version) != group.version)
      write(key, group.version, phase, true);
  }
}

std::string_view VolcanoStatus::phase_of(const Gang& gang, const Members& members) {
  const std::int64_t started = members.running + gang.succeeded();
  if (started == 0 || started < gang.min_members) return "Inqueue";
  return members.has_ours ? "Running" : "Completed";
}

/// The status is a subresource only in Volcano's later definitions of the kind.
void VolcanoStatus::write(const ObjectKey& key, const std::string& version, std::string_view phase,
                          bool to_subresource) {
  const kube::Request patch{"PATCH",
                            fmt::format("/apis/scheduling.volcano.sh/v1beta1/namespaces/{}/podgroups/{}{}",
                                        key.name_space.text(), key.name, to_subresource ? "/status" : ""),
                            to_text({{"metadata", {{"resourceVersion", version}}}, {"status", {{"phase", phase}}}}),
                            kube::kMergePatch};
  const auto answered = [=, this](const kube::Reply& reply) {
    if (reply.status == kube::Reply::kNotFound && to_subresource) write(key, version, phase, false);
    if (!reply.ok() && !reply.is_outdated() && !reply.is_worth_retrying())
      spdlog::warn("cannot write the phase of PodGroup {}: {}", printable(key.name), reply.describe());
    return reply.is_worth_retrying();
  };
  writer_.push(Writer::kStatuses, {[patch] { return std::optional(patch); }, answered});
}

}  // namespace berth::live
