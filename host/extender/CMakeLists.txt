berth_library(extender COLD USES berth_http berth_rules)
