berth_library(solver
  batcher.cc chooser.cc diagnosis.cc extreme_tracker.cc lone_search.cc narrowing.cc node_trial.cc ranking.cc
  reserve.cc row.cc row_pool.cc
  shortages.cc shortlist_repair.cc solver.cc table_copy.cc tallies.cc topology_counts.cc
  preemption/cost_floors.cc preemption/node_search.cc preemption/nominations.cc preemption/preemptor.cc
  preemption/roster.cc preemption/tenant.cc
  volumes/market.cc volumes/volume_filters.cc
  USES berth_encode TBB::tbb)
