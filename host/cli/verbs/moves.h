// What the verbs that plan moves share.
#pragma once

#include <fmt/format.h>

#include "host/cli/offline.h"
#include "host/report/moves.h"

namespace berth {

/// Plays the what-ifs and the rollouts, and gives whether all their pods get a node. It also places the pods that the
/// cluster's scheduler will have placed before anyone acts on a plan.
inline bool settle_before_moves(OfflineRun& run) {
  const std::int64_t left_over = plan::settle_what_if(run.cluster(), run.engine());
  if (left_over > 0)
    run.warn(
        fmt::format("what-if flags or rollouts leave {} without a node before any move", counted(left_over, "pod")));
  if (const std::vector<const Pod*> standing = plan::standing_queue(run.cluster()); !standing.empty())
    plan::settle_queue(standing, run.cluster(), run.engine());
  return left_over == 0;
}

/// Its commands go to the cluster that berth has read, which need not be the shell's current one.
inline Kubectl kubectl_for(const OfflineArguments& arguments, const plan::DrainOptions& drain, const Cluster& cluster) {
  Kubectl kubectl(drain, cluster);
  if (!arguments.kubeconfig.empty()) kubectl.words.push_back("--kubeconfig=" + arguments.kubeconfig);
  if (!arguments.context.empty()) kubectl.words.push_back("--context=" + arguments.context);
  return kubectl;
}

}  // namespace berth
