#pragma once

#include "host/model/gang.h"
#include "host/reference/pod_affinity.h"
#include "host/reference/spread.h"
#include "host/reference/volumes.h"

namespace berth::reference {

/// One pod's filters and scores.
class Attempt {
 public:
  Attempt(const World& world, const Pod& pod, const Profile& profile, const GangDomain* domain);

  /// Both with the node's nominees and without them.
  Objections objections(const Host& host);
  /// Adds another pod to a copy of a host or, with -1, removes it. Every move must be undone in the end.
  void move(Host& copy, const Pod& other, int pods);

  Objections filter(Plugin plugin, const Host& host) const;
  const Spread& spread() const { return spread_; }
  const PodAffinity& pod_affinity() const { return affinity_; }

  ScoreTable score(const Hosts& feasible) const;
  std::vector<Binding> bindings_on(const Host& host) const;

 private:
  Objections first_objections(const Host& host) const;

  Objections shortages(const Host& host) const;
  std::optional<Scores> score(Plugin plugin, const Hosts& feasible) const;

  const World& world_;
  const Pod& pod_;
  const PodSpec& spec_;
  const Profile& profile_;
  const GangDomain* domain_;
  ResourceList requests_;
  std::optional<std::vector<Symbol>> named_;
  Spread spread_;
  PodAffinity affinity_;
  Volumes volumes_;
};

}  // namespace berth::reference
