berth_library(encode
  budgets.cc census.cc cluster_state.cc encoded_queue.cc expressions.cc layout.cc node_index.cc node_lookup.cc node_sets.cc
  node_table.cc plans.cc pod_requests.cc selector_index.cc shape_writer.cc shapes.cc spread_defaults.cc
  topologies.cc volume_usage.cc
  USES berth_model TBB::tbb)
