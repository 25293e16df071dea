#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "host/encode/pods/pod_matcher.h"

namespace berth {

/// Brings label sets and selectors together without trying every pair, whichever is added first.
/// It gives candidates, each once, and the caller tests them.
///
/// A selector is filed under the rarest label that it demands, in each namespace that it covers.
class SelectorIndex {
 public:
  using Ids = absl::InlinedVector<std::int32_t, 2>;

  /// Adds labels, and gives the selectors that may match them.
  Ids add_labels(std::int32_t id, Symbol name_space, const Labels& labels);
  Ids selectors_for(Symbol name_space, const Labels& labels) const;

  /// Adds a selector, and gives the labels that it may match.
  Ids add_selector(std::int32_t id, const PodMatcher& matcher);

 private:
  /// An empty namespace stands for all of them, an empty key for any labels at all, and an empty value for any.
  using Heading = std::tuple<Symbol, Symbol, Symbol>;

  template <class Visit>
  void for_each_heading(Symbol name_space, const Labels& labels, const Visit& visit) const;
  template <class Widen>
  void refile(const Widen& widen);
  std::vector<Heading> rarest_headings(const PodMatcher& matcher) const;

  absl::flat_hash_map<Heading, Ids> labels_;
  absl::flat_hash_map<Heading, Ids> selectors_;
  bool has_clusterwide_selectors_ = false;
  bool has_selectors_by_key_ = false;
};

}  // namespace berth
