// The score plugins that look at one node at a time. Each gives nothing if it is skipped.
#pragma once

#include "host/model/profile.h"
#include "host/reference/snapshot.h"

namespace berth::reference {

std::optional<Scores> score_taints(const NodeInfos& feasible, const PodSpec& spec);
std::optional<Scores> score_node_affinity(const NodeInfos& feasible, const PodSpec& spec, const Profile& profile);
std::optional<Scores> score_fit(const NodeInfos& feasible, const PodSpec& spec, const Profile& profile);
std::optional<Scores> score_balance(const NodeInfos& feasible, const PodSpec& spec, const Profile& profile);
std::optional<Scores> score_images(const NodeInfos& feasible, const PodSpec& spec, const Snapshot& snapshot);

}  // namespace berth::reference
