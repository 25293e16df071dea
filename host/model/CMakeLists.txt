berth_library(model
  claim_binding.cc cluster.cc decision.cc extensions.cc gang.cc pod_volumes.cc preemption.cc profile.cc quantity.cc
  requests.cc selector.cc selector_syntax.cc symbol.cc text.cc
  USES absl::flat_hash_map absl::node_hash_set absl::inlined_vector absl::strings fmt::fmt
       nlohmann_json::nlohmann_json)
