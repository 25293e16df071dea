#pragma once

#include <map>

#include "host/model/decision.h"
#include "host/reference/world.h"

namespace berth::reference {

bool term_matches(const World& world, const AffinityTerm& term, const PodTemplate& owner, const PodTemplate& other);

/// InterPodAffinity, for one attempt.
class PodAffinity {
 public:
  PodAffinity(const World& world, const PodTemplate& pod, const Profile& profile);

  /// Another pod comes to the host or, with -1, leaves it.
  void shift(const Host& host, const PodTemplate& other, std::int64_t pods);

  std::optional<Reason> filter(const Host& host) const;
  /// Of the required terms that attract. Null if all are met.
  const AffinityTerm* first_unmet(const Host& host) const;
  bool own_term_matches(const AffinityTerm& term, const PodTemplate& other) const;
  /// Nothing if the plugin is skipped.
  std::optional<Scores> score(const Hosts& feasible) const;

 private:
  /// By topology key and value.
  using Table = std::map<std::pair<Symbol, Symbol>, std::int64_t>;

  bool is_attracted_by(const PodTemplate& other) const;
  void add_own_terms(const Host& host, const PodTemplate& other, std::int64_t pods);
  void add_terms_of(const Host& host, const PodTemplate& other, std::int64_t pods);

  const World& world_;
  const PodTemplate& pod_;
  const Profile& profile_;
  Table attracting_;
  Table repelling_;
  Table repelled_by_;
  Table preferences_;
  bool is_skipped_ = false;  ///< Its filter stays off even for a nominee that would repel the pod.
};

}  // namespace berth::reference
