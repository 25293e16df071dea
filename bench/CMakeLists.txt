find_package(benchmark REQUIRED)

add_executable(berth_stages stages.cc)
target_link_libraries(berth_stages PRIVATE berth_cpu berth_cuda berth_manifest berth_reference berth_solver
                      benchmark::benchmark)
