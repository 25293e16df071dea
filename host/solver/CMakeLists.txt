berth_library(solver
  batcher.cc chooser.cc diagnosis.cc extreme_tracker.cc ranking.cc reserve.cc row.cc row_pool.cc
  shortages.cc solver.cc topology_counts.cc
  USES berth_encode TBB::tbb)
