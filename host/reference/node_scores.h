// The score plugins that look at one node at a time. Each gives nothing if it is skipped.
#pragma once

#include "host/model/profile.h"
#include "host/reference/world.h"

namespace berth::reference {

std::optional<Scores> score_taints(const Hosts& feasible, const PodSpec& spec);
std::optional<Scores> score_node_affinity(const Hosts& feasible, const PodSpec& spec, const Profile& profile);
std::optional<Scores> score_fit(const Hosts& feasible, const PodSpec& spec, const Profile& profile);
std::optional<Scores> score_balance(const Hosts& feasible, const PodSpec& spec, const Profile& profile);
std::optional<Scores> score_images(const Hosts& feasible, const PodSpec& spec, const World& world);

}  // namespace berth::reference
