berth_library(queue USES berth_solver)
