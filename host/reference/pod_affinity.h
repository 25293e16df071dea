#pragma once

#include <map>

#include "host/model/decision.h"
#include "host/reference/snapshot.h"

namespace berth::reference {

bool term_matches(const Snapshot& snapshot, const AffinityTerm& term, const PodTemplate& owner,
                  const PodTemplate& other);

/// InterPodAffinity, for one attempt.
class PodAffinity {
 public:
  PodAffinity(const Snapshot& snapshot, const PodTemplate& pod, const Profile& profile);

  /// Another pod comes to the node or, with -1, leaves it.
  void shift(const NodeInfo& node_info, const PodTemplate& other, std::int64_t pods);

  std::optional<Reason> filter(const NodeInfo& node_info) const;
  /// Of the required terms that attract. Null if all are met.
  const AffinityTerm* first_unmet(const NodeInfo& node_info) const;
  bool own_term_matches(const AffinityTerm& term, const PodTemplate& other) const;
  /// Nothing if the plugin is skipped.
  std::optional<Scores> score(const NodeInfos& feasible) const;

 private:
  /// By topology key and value.
  using Table = std::map<std::pair<Symbol, Symbol>, std::int64_t>;

  bool is_attracted_by(const PodTemplate& other) const;
  void add_own_terms(const NodeInfo& node_info, const PodTemplate& other, std::int64_t pods);
  void add_terms_of(const NodeInfo& node_info, const PodTemplate& other, std::int64_t pods);

  const Snapshot& snapshot_;
  const PodTemplate& pod_;
  const Profile& profile_;
  Table attracting_;
  Table repelling_;
  Table repelled_by_;
  Table preferences_;
  bool is_skipped_ = false;  ///< Its filter stays off even for a nominee that would repel the pod.
};

}  // namespace berth::reference
