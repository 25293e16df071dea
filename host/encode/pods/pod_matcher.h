#pragma once

#include "host/model/pod.h"

namespace berth {

/// Selects pods by namespace and labels.
struct PodMatcher {
  std::vector<Symbol> namespaces;
  std::optional<LabelSelector> namespace_selector;  ///< Adds to `namespaces`.
  LabelSelector selector;

  /// A term as it applies once its pod is on a node. Nothing if its selector is null.
  static std::optional<PodMatcher> of_running(const AffinityTerm& term, Symbol own_namespace) {
    if (!term.selector) return std::nullopt;
    const bool is_local = term.namespaces.empty() && !term.namespace_selector;
    return PodMatcher{is_local ? std::vector{own_namespace} : term.namespaces, term.namespace_selector, *term.selector};
  }

  /// A term of the pod being placed. Upstream then tests every namespace as if it had no labels too,
  /// so a selector with only negative operators lets them all in.
  static std::optional<PodMatcher> of_incoming(const AffinityTerm& term, Symbol own_namespace) {
    std::optional<PodMatcher> matcher = of_running(term, own_namespace);
    if (matcher && matcher->namespace_selector && matcher->namespace_selector->matches({})) {
      matcher->namespace_selector.emplace();
    }
    return matcher;
  }

  bool matches(const PodTemplate& pod, const Labels& namespace_labels) const {
    return (std::ranges::find(namespaces, pod.name_space) != namespaces.end() ||
            (namespace_selector && namespace_selector->matches(namespace_labels))) &&
           selector.matches(pod.labels);
  }

  bool operator==(const PodMatcher&) const = default;
  auto fields() const { return std::tie(namespaces, namespace_selector, selector); }
};

/// Calls `visit(part, sign)`, so that the signs of the parts that match a pod add up to whether the matcher does.
///
/// "Any job but mine" matches nearly every pod, and there is one for each job. As "any job" less "my job", it is a
/// selector that all jobs share and one that matches few pods.
template <class Visit>
void for_each_part(PodMatcher matcher, const Visit& visit) {
  std::vector<Requirement>& all = matcher.selector.requirements;
  const auto exception = std::ranges::find(all, Operator::kNotIn, &Requirement::op);
  if (exception == all.end() || std::ranges::count(all, Operator::kIn, &Requirement::op) > 0)
    return visit(std::move(matcher), 1);
  exception->op = Operator::kIn;
  visit(matcher, -1);
  all.erase(exception);
  for_each_part(std::move(matcher), visit);
}

}  // namespace berth
