berth_library(cuda_shim block_runner.cc shimmed_backend.cc)
target_include_directories(berth_cuda_shim BEFORE PUBLIC .)
target_compile_definitions(berth_cuda_shim PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)

# berth, whose `--backend cuda` runs the kernels on the host.
add_executable(berth_shimmed ${PROJECT_SOURCE_DIR}/host/cli/main.cc)
target_link_libraries(berth_shimmed PRIVATE berth_cli berth_cuda_shim)
