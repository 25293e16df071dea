berth_library(kube
  credentials.cc elector.cc exec_plugin.cc kubeconfig.cc loop.cc reactor.cc reflector.cc
  COLD USES berth_http berth_manifest)
