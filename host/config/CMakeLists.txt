berth_library(config COLD USES berth_manifest)
