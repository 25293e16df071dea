// A plan's actions as commands for a shell.
#pragma once

#include "host/plan/moves/move_plan.h"

namespace berth {

class Kubectl {
 public:
  Kubectl(plan::DrainOptions drain, const Cluster& cluster);

  std::vector<std::string> words{"kubectl"};  ///< With the flags that choose the cluster.

  /// What kubectl cannot do, which is to add a node, is a comment.
  std::vector<std::string> commands(std::span<const plan::Action> actions) const;

 private:
  std::vector<std::string> drain_words(const plan::Action& action) const;
  std::vector<std::string> label_words(const plan::Action& action) const;

  plan::DrainOptions drain_;
  absl::flat_hash_set<Symbol> unreachable_;
  std::string eviction_label_;
  bool has_old_labels_ = false;  ///< An earlier plan was given up halfway.
};

}  // namespace berth
