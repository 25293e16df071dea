#include "host/model/gang.h"

namespace berth {

std::int64_t Gang::succeeded() const {
  std::int64_t pods = 0;
  for (const auto& [role, count] : succeeded_by_role) pods += count;
  return pods;
}

Symbol Gang::short_role(std::span<const GangMember> members) const {
  Symbol found;
  for (const auto& [role, least] : min_by_role) {
    const auto pods =
        std::ranges::count(members, role, [](const GangMember& each) { return each.pod->pod_template->gang_role; });
    if (pods + succeeded_by_role.get(role) < least) found = role;
  }
  return found;
}

void count_succeeded_member(const Pod& pod, Gangs& gangs) {
  const auto gang = pod.has_succeeded ? gangs.find(gang_key(pod)) : gangs.end();
  if (gang != gangs.end() && gang->second.counts_succeeded)
    ++gang->second.succeeded_by_role[pod.pod_template->gang_role];
}

void add_gang_replica(const GangKey& key, Gangs& gangs) {
  const auto& [name_space, name] = key;
  if (!is_gang_replica(name) || gangs.contains(key)) return;
  const auto group = gangs.find({name_space, Symbol(name.text().substr(0, name.text().rfind('/')))});
  if (group == gangs.end()) return;
  Gang replica = group->second;
  replica.name = name;
  gangs.emplace(key, std::move(replica));
}

}  // namespace berth
