berth_library(simulate USES berth_manifest berth_queue PkgConfig::re2 ${BERTH_LIBCSV})
