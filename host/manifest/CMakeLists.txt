berth_library(manifest USES berth_control absl::time simdjson::simdjson TBB::tbb yaml-cpp ZLIB::ZLIB)
