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

SelectorIndex::Ids SelectorIndex::selectors_for(Symbol name_space, const Labels& labels) const {
  Ids found;
  if (selectors_.empty()) return found;
  for (const Symbol scope : {name_space, Symbol()}) {
    if (scope.empty() && !has_clusterwide_selectors_) break;
    append_filed(selectors_, Heading{scope, {}, {}}, found);
    for (const auto& [key, value] : labels) append_filed(selectors_, Heading{scope, key, value}, found);
  }
  return found;
}

SelectorIndex::Ids SelectorIndex::add_labels(std::int32_t id, Symbol name_space, const Labels& labels) {
  for (const Symbol scope : {name_space, Symbol()}) {
    if (scope.empty() && !has_clusterwide_selectors_) break;
    labels_[{scope, {}, {}}].push_back(id);
    for (const auto& [key, value] : labels) labels_[{scope, key, value}].push_back(id);
  }
  return selectors_for(name_space, labels);
}

std::vector<SelectorIndex::Heading> SelectorIndex::rarest_headings(const PodMatcher& matcher) const {
  const std::vector<Symbol> scopes = matcher.namespace_selector ? std::vector<Symbol>(1) : matcher.namespaces;
  std::vector<Heading> rarest;
  rarest.reserve(scopes.size());
  for (const Symbol scope : scopes) rarest.emplace_back(scope, Symbol(), Symbol());
  std::size_t fewest = SIZE_MAX;
  for (const Requirement& requirement : matcher.selector.requirements) {
    if (requirement.op != Operator::kIn) continue;
    std::vector<Heading> headings;
    std::size_t filed = 0;
    for (const Symbol scope : scopes) {
      for (const Symbol value : requirement.values) {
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
  if (matcher.namespace_selector && !std::exchange(has_clusterwide_selectors_, true)) {
    const auto by_namespace = labels_;
    for (const auto& [heading, ids] : by_namespace) {
      Ids& all = labels_[{Symbol(), std::get<1>(heading), std::get<2>(heading)}];
      all.insert(all.end(), ids.begin(), ids.end());
    }
  }
  Ids found;
  for (const Heading& heading : rarest_headings(matcher)) {
    selectors_[heading].push_back(id);
    append_filed(labels_, heading, found);
  }
  return found;
}

}  // namespace berth
