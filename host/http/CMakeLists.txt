berth_library(http transfer.cc USES berth_model CURL::libcurl)
