berth_library(rules USES berth_cel)
