// Preemption among gangs: each goes whole, or keeps its minimum.
#pragma once

#include <absl/container/node_hash_map.h>

#include "host/model/cluster.h"
#include "host/rules/victims.h"

namespace berth {

/// A node on which a pod is tried without some of its potential victims, which all start on it.
class VictimTrial {
 public:
  /// Puts a potential victim back, with 1, or takes it off, with -1.
  virtual void move(std::int32_t place, int pods) = 0;
  virtual bool passes() = 0;

 protected:
  ~VictimTrial() = default;
};

/// Whether evicting the pod could harm others of its gang.
bool is_bound_to_others(const Pod& pod, const Gangs& gangs);

/// Chooses victims for one pod, on one thread. Where DefaultPreemption's choice breaks no gang, that is the choice.
class GangVictims {
 public:
  struct Surroundings {
    const Gangs& gangs;
    std::function<std::vector<GangMember>(const Gang&)> members_of;
    /// Places in `allowed`.
    std::function<std::vector<std::int32_t>(const Pod&)> budgets_of;
    std::span<const std::int32_t> allowed;
  };

  GangVictims(const Pod& preemptor, const Profile& profile, Surroundings around)
      : preemptor_(preemptor), profile_(profile), around_(std::move(around)) {}

  /// Nothing if no victims that may go make room, and the trial is then left without any potential victim.
  std::optional<Eviction> choose(const Node& node, std::vector<const Pod*> potential_victims, VictimTrial& trial);
  /// Adds the other members of each gang that the victims break. False if one of those may not go.
  bool complete(Eviction& eviction);

 private:
  struct Running {
    const Gang* gang;
    std::vector<GangMember> members;
    bool may_go_whole;
  };
  using Broken = absl::InlinedVector<const Running*, 2>;
  class Search;

  /// Null for a pod that stands alone.
  const Running* gang_of(const Pod& pod);
  bool may_evict(const GangMember& member) const;
  bool survives(const Running& running, std::span<const Pod* const> victims) const;
  Broken broken_by(std::span<const Pod* const> victims);

  const Pod& preemptor_;
  const Profile& profile_;
  Surroundings around_;
  absl::node_hash_map<GangKey, Running> running_;
};

}  // namespace berth
