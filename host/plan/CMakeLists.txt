berth_library(plan COLD USES berth_manifest berth_reference berth_solver)
