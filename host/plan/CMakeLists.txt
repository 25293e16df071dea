berth_library(plan COLD USES berth_control berth_reference berth_solver)
