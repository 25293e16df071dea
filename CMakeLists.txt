cmake_minimum_required(VERSION 3.25)
project(berth VERSION 0.1.0 LANGUAGES CXX)

set(BERTH_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF, or AUTO if nvcc is found")
option(BERTH_TESTS "Build the tests and the stage benchmarks" ON)
option(BERTH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BERTH_WERROR "Treat warnings as errors" OFF)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/rapidyaml.cmake)

add_subdirectory(kernels)
add_subdirectory(cpu_fallback)
add_subdirectory(host)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(BERTH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
