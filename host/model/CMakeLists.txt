berth_library(model
  cluster.cc decision.cc profile.cc quantity.cc requests.cc selector.cc symbol.cc text.cc
  USES absl::flat_hash_map absl::node_hash_set absl::inlined_vector fmt::fmt
       nlohmann_json::nlohmann_json)
