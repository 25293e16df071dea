berth_library(manifest USES berth_control absl::time rapidyaml simdjson::simdjson TBB::tbb yaml-cpp ZLIB::ZLIB)
