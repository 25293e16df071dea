berth_library(live COLD USES berth_kube berth_queue berth_reference prometheus-cpp::core spdlog::spdlog)
