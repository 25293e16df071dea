berth_library(extender
  http_client.cc http_extenders.cc objects_json.cc
  USES berth_model CURL::libcurl)
