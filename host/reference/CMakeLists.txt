berth_library(reference
  evaluator.cc node_scores.cc pod_affinity.cc spread.cc world.cc
  USES berth_model)
