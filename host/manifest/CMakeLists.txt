berth_library(manifest
  admission.cc byte_source.cc config.cc decode_extenders.cc decode_object.cc decode_pod.cc decode_rules.cc
  decode_storage.cc decode_workload.cc field.cc inventory.cc json_scan.cc json_splitter.cc limit_ranges.cc load.cc
  object_fields.cc piece_parser.cc plugin_args.cc plugin_lists.cc read_file.cc scale.cc spelling.cc
  storage_inventory.cc workloads.cc yaml_splitter.cc yaml_to_json.cc
  USES berth_model absl::strings absl::time simdjson::simdjson TBB::tbb yaml-cpp ZLIB::ZLIB)
