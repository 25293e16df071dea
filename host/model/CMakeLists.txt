berth_library(model USES berth_base)
