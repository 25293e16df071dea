add_executable(berth backends.cc main.cc place.cc progress_bar.cc version.cc)
target_compile_definitions(berth PRIVATE BERTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(berth PRIVATE berth_cpu berth_manifest berth_reference berth_report berth_solver
                      $<TARGET_NAME_IF_EXISTS:berth_cuda> CLI11::CLI11 spdlog::spdlog)
