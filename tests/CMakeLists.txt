find_package(GTest REQUIRED)
include(GoogleTest)

berth_library(test_support
  support/random_additions.cc support/random_cluster.cc support/random_devices.cc support/solve.cc
  USES berth_config berth_cpu berth_plan GTest::gtest)
target_compile_options(berth_test_support PRIVATE -O0)

# Tables of cases take long to optimise, and gain nothing by it.
add_library(berth_property_tests OBJECT
  property/crowded_test.cc property/cycle_test.cc property/incremental_test.cc property/moves_test.cc
  property/parity_test.cc property/plan_test.cc property/replay_test.cc)
target_link_libraries(berth_property_tests PUBLIC berth_test_support GTest::gmock_main)
target_compile_options(berth_property_tests PUBLIC -O0)

# The same on a real GPU.
add_executable(berth_device_tests EXCLUDE_FROM_ALL)
target_link_libraries(berth_device_tests PRIVATE berth_property_tests berth_test_support berth_cuda)

add_executable(berth_tests
  unit/batcher_test.cc unit/cel_test.cc unit/config_test.cc unit/filters_test.cc unit/gangs_test.cc
  unit/manifest_test.cc unit/preemption_test.cc unit/quantity_test.cc unit/routes_test.cc unit/rules_test.cc
  unit/scores_test.cc unit/selector_test.cc unit/symbol_test.cc unit/volumes_test.cc
  unit/workloads_test.cc)
target_link_libraries(berth_tests PRIVATE berth_property_tests berth_test_support)
if(berth_with_cuda)
  add_subdirectory(ptx)
  berth_link_ptx(berth_tests)
else()
  target_link_libraries(berth_tests PRIVATE berth_cuda)
endif()
gtest_discover_tests(berth_tests)

add_executable(berth_simulation
  simulation/auditor.cc simulation/fake_api.cc simulation/process.cc simulation/simulation_test.cc)
target_link_libraries(berth_simulation PRIVATE berth_cpu berth_live GTest::gmock_main)
target_compile_options(berth_simulation PRIVATE -O1)
gtest_discover_tests(berth_simulation)

add_executable(berth_made_pods live/made_pods.cc)
target_link_libraries(berth_made_pods PRIVATE berth_manifest)
target_compile_options(berth_made_pods PRIVATE -O0)

# It links only in the fuzz preset.
add_executable(berth_fuzz EXCLUDE_FROM_ALL fuzz/fuzz.cc)
target_link_libraries(berth_fuzz PRIVATE berth_kube)
target_link_options(berth_fuzz PRIVATE -fsanitize=fuzzer)
