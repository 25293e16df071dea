berth_library(plan COLD USES berth_queue berth_reference berth_replay)
