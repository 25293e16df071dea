berth_library(control COLD USES berth_rules)
