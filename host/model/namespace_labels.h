#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "host/base/find_in.h"
#include "host/base/symbol_map.h"
#include "host/model/names.h"
#include "host/model/selector.h"

namespace berth {

class NamespaceLabels {
 public:
  void set(Symbol name, Labels labels) {
    for (const auto& label : declared_[name]) with_label_[label].erase(name);
    for (const auto& label : labels) with_label_[label].insert(name);
    declared_[name] = std::move(labels);
  }

  /// A namespace that holds a pod exists, declared or not, and the API server labels it with its name.
  Labels of(Symbol name) const {
    const auto found = declared_.find(name);
    Labels labels = found == declared_.end() ? Labels{} : found->second;
    labels[names::kNamespaceName] = name;
    return labels;
  }

  /// Among them are all that the selector matches. Nothing unless its form shows that there are at most `most`.
  std::optional<std::vector<Symbol>> candidates_for(const LabelSelector& selector, std::size_t most) const {
    for (const auto& [key, op, values] : selector.requirements) {
      if (op != Operator::kIn) continue;
      if (key == names::kNamespaceName) return values;
      std::vector<Symbol> found;
      for (const Symbol value : values) {
        const auto* some = find_in(with_label_, {key, value});
        if (some != nullptr) std::copy_n(some->begin(), std::min(some->size(), most + 1), std::back_inserter(found));
      }
      if (found.size() <= most) return found;
    }
    return std::nullopt;
  }

 private:
  absl::flat_hash_map<Labels::Entry, absl::flat_hash_set<Symbol>> with_label_;
  absl::flat_hash_map<Symbol, Labels> declared_;
};

}  // namespace berth
