berth_library(reference USES berth_rules)
