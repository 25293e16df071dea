berth_library(http USES berth_base CURL::libcurl)
