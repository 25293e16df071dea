berth_library(plan
  budget_ledger.cc capacity.cc compare.cc drain.cc explain.cc input_gaps.cc misses.cc node_copies.cc node_loads.cc
  remedies.cc settle.cc sweep.cc what_if.cc
  COLD USES berth_manifest berth_reference berth_solver)
