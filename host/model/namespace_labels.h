#pragma once

#include <absl/container/flat_hash_map.h>

#include "host/base/symbol_map.h"
#include "host/model/names.h"

namespace berth {

class NamespaceLabels {
 public:
  void set(Symbol name, Labels labels) { declared_[name] = std::move(labels); }

  /// A namespace that holds a pod exists, declared or not, and the API server labels it with its name.
  Labels of(Symbol name) const {
    const auto found = declared_.find(name);
    Labels labels = found == declared_.end() ? Labels{} : found->second;
    labels[names::kNamespaceName] = name;
    return labels;
  }

 private:
  absl::flat_hash_map<Symbol, Labels> declared_;
};

}  // namespace berth
