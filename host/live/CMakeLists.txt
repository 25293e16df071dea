berth_library(live
  binder.cc cache.cc decider.cc dry_run.cc evictor.cc feed.cc metrics.cc queue.cc read_cluster.cc replica.cc
  reporter.cc requests.cc scheduler.cc volume_binder.cc writer.cc
  COLD USES berth_kube berth_reference berth_solver prometheus-cpp::core spdlog::spdlog)
