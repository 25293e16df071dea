berth_library(kube COLD USES berth_config berth_http)
