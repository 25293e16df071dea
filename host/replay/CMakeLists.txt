berth_library(replay COLD USES berth_control berth_queue)
