#pragma once

#include "host/reference/pod_affinity.h"
#include "host/reference/spread.h"
#include "host/reference/volumes.h"
#include "host/rules/devices/pod_claims.h"
#include "host/rules/gang.h"

namespace berth::reference {

/// One pod's filters and scores.
class Attempt {
 public:
  /// Throws AttemptError.
  Attempt(const Snapshot& snapshot, const Pod& pod, const Profile& profile, const GangDomain* domain);

  /// Both with the node's nominees and without them.
  Objections objections(const NodeInfo& node_info);
  /// Adds another pod to a copy of a node or, with -1, removes it. Every move must be undone in the end.
  void move(NodeInfo& copy, const Pod& other, int pods);

  Objections filter(Plugin plugin, const NodeInfo& node_info) const;
  /// Null if DynamicResources has nothing to do.
  const PodClaims* claims() const { return claims_ ? &*claims_ : nullptr; }
  const Spread& spread() const { return spread_; }
  const PodAffinity& pod_affinity() const { return affinity_; }

  ScoreTable score(const NodeInfos& feasible) const;

 private:
  Objections first_objections(const NodeInfo& node_info) const;

  Objections shortages(const NodeInfo& node_info) const;
  std::optional<Scores> score_storage(const NodeInfos& feasible) const;
  std::optional<Scores> score_devices(const NodeInfos& feasible) const;
  std::optional<Scores> score(Plugin plugin, const NodeInfos& feasible) const;

  const Snapshot& snapshot_;
  const Pod& pod_;
  const PodSpec& spec_;
  const Profile& profile_;
  const GangDomain* domain_;
  ResourceList requests_;
  std::optional<std::vector<Symbol>> named_;
  Spread spread_;
  PodAffinity affinity_;
  Volumes volumes_;
  std::optional<PodClaims> claims_;
};

}  // namespace berth::reference
