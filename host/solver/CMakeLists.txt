berth_library(solver USES berth_encode)
