berth_library(base USES absl::flat_hash_map absl::node_hash_set absl::inlined_vector absl::strings fmt::fmt
              nlohmann_json::nlohmann_json)
