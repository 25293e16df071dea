berth_library(manifest USES berth_rules absl::time simdjson::simdjson TBB::tbb yaml-cpp ZLIB::ZLIB)
