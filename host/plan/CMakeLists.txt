berth_library(plan COLD USES berth_reference berth_replay)
