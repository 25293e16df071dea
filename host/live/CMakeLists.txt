berth_library(live COLD USES berth_kube berth_reference berth_solver prometheus-cpp::core spdlog::spdlog)
