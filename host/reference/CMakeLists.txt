berth_library(reference
  attempt.cc evaluator.cc node_scores.cc pod_affinity.cc preemption.cc spread.cc volumes.cc world.cc
  USES berth_model)
