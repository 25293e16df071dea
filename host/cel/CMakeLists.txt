berth_library(cel COLD USES berth_model PkgConfig::re2)
