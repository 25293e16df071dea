berth_library(kube
  credentials.cc elector.cc exec_plugin.cc kubeconfig.cc loop.cc reactor.cc reflector.cc
  USES berth_http berth_manifest)
