#include "host/encode/pods/selector_index.h"

namespace berth {
namespace {

void remove_repeats(auto& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

void append_filed(const auto& files, const auto& heading, SelectorIndex::Ids& found) {
  if (const auto file = files.find(heading); file != files.end()) {
    found.insert(found.end(), file->second.begin(), file->second.end());
  }
}

std::size_t count_filed(const auto& files, const auto& heading) {
  const auto file = files.find(heading);
  return file == files.end() ? 0 : file->second.size();
}

}  // namespace

template <class Visit>
void SelectorIndex::for_each_heading(Symbol name_space, const Labels& labels, const Visit& visit) const {
  for (const Symbol scope : {name_space, Symbol()}) {
    if (scope.empty() && !has_clusterwide_selectors_) break;
    visit(Heading{scope, {}, {}});
    for (const auto& [key, value] : labels) {
      visit(Heading{scope, key, value});
      if (has_selectors_by_key_ && !value.empty()) visit(Heading{scope, key, {}});
    }
  }
}

SelectorIndex::Ids SelectorIndex::selectors_for(Symbol name_space, const Labels& labels) const {
  Ids found;
  if (selectors_.empty()) return found;
  for_each_heading(name_space, labels, [&](const Heading& heading) { append_filed(selectors_, heading, found); });
  if (has_selectors_by_key_) remove_repeats(found);
  return found;
}

SelectorIndex::Ids SelectorIndex::add_labels(std::int32_t id, Symbol name_space, const Labels& labels) {
  for_each_heading(name_space, labels, [&](const Heading& heading) { labels_[heading].push_back(id); });
  return selectors_for(name_space, labels);
}

/// Files the labels so far under wider headings too, when the first selector needs those.
template <class Widen>
void SelectorIndex::refile(const Widen& widen) {
  const auto narrow = labels_;
  for (const auto& [heading, ids] : narrow) {
    const Heading wider = std::apply(widen, heading);
    if (wider == heading) continue;
    Ids& all = labels_[wider];
    all.insert(all.end(), ids.begin(), ids.end());
  }
}

std::vector<SelectorIndex::Heading> SelectorIndex::rarest_headings(const PodMatcher& matcher) const {
  const std::vector<Symbol> scopes = matcher.namespace_selector ? std::vector<Symbol>(1) : matcher.namespaces;
  static const std::array<Symbol, 1> kAnyValue{};
  std::vector<Heading> rarest;
  rarest.reserve(scopes.size());
  for (const Symbol scope : scopes) rarest.emplace_back(scope, Symbol(), Symbol());
  std::size_t fewest = SIZE_MAX;
  for (const Requirement& requirement : matcher.selector.requirements) {
    if (requirement.op != Operator::kIn && requirement.op != Operator::kExists) continue;
    std::vector<Heading> headings;
    std::size_t filed = 0;
    for (const Symbol scope : scopes) {
      for (const Symbol value : requirement.op == Operator::kIn ? std::span(requirement.values) : kAnyValue) {
        const Heading& heading = headings.emplace_back(scope, requirement.key, value);
        filed += count_filed(labels_, heading) + count_filed(selectors_, heading);
      }
    }
    if (filed < fewest) {
      fewest = filed;
      rarest = std::move(headings);
    }
  }
  remove_repeats(rarest);
  return rarest;
}

SelectorIndex::Ids SelectorIndex::add_selector(std::int32_t id, const PodMatcher& matcher) {
  if (matcher.namespace_selector && !std::exchange(has_clusterwide_selectors_, true))
    refile([](Symbol /*scope*/, Symbol key, Symbol value) { return Heading{{}, key, value}; });
  if (std::ranges::count(matcher.selector.requirements, Operator::kExists, &Requirement::op) > 0 &&
      !std::exchange(has_selectors_by_key_, true))
    refile([](Symbol scope, Symbol key, Symbol /*value*/) { return Heading{scope, key, {}}; });
  Ids found;
  for (const Heading& heading : rarest_headings(matcher)) {
    selectors_[heading].push_back(id);
    append_filed(labels_, heading, found);
  }
  if (has_selectors_by_key_) remove_repeats(found);
  return found;
}

}  // namespace berth
