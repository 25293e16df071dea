// A plan's actions as commands for a shell.
#pragma once

#include "host/plan/moves/move_plan.h"

namespace berth {

struct Kubectl {
  std::vector<std::string> words{"kubectl"};  ///< With the flags that choose the cluster.
  plan::DrainOptions drain;

  /// What kubectl cannot do, which is to add a node, is a comment.
  std::vector<std::string> commands(std::span<const plan::Action> actions) const;
};

}  // namespace berth
