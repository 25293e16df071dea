# A stand-in for libcudart that interprets the PTX in the program. It is never installed, so it may use all
# that this processor has.
berth_library(ptx_runtime
  arithmetic.cc block_memory.cc collectives.cc device.cc device_heap.cc interpreter.cc kernel.cc machine.cc memory.cc
  parser.cc race_detector.cc registry.cc runtime.cc warp.cc
  USES absl::strings fmt::fmt)
target_include_directories(berth_ptx_runtime SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_options(berth_ptx_runtime PRIVATE -O2 -march=native -fopenmp-simd -fwrapv)

# Links the product's own CUDA object to it.
function(berth_link_ptx target)
  target_link_libraries(${target} PRIVATE berth_cuda berth_ptx_runtime)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None)
endfunction()

add_executable(berth-ptx ${PROJECT_SOURCE_DIR}/host/cli/main.cc)
target_link_libraries(berth-ptx PRIVATE berth_cli)
berth_link_ptx(berth-ptx)

add_executable(berth_ptx_tests cuda_backend_test.cc interpreter_test.cc sample_kernels.cu)
target_link_libraries(berth_ptx_tests PRIVATE berth_test_support GTest::gmock_main)
target_compile_options(berth_ptx_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
set_target_properties(berth_ptx_tests PROPERTIES CUDA_ARCHITECTURES 90-virtual)
berth_link_ptx(berth_ptx_tests)
gtest_discover_tests(berth_ptx_tests)
