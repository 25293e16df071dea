berth_library(extender
  http_extenders.cc objects_json.cc
  COLD USES berth_model berth_http)
