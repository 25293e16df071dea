file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/(entry|main)\.cc$")
berth_library(cli ${sources}
  COLD USES berth_cpu berth_extender berth_live berth_report CLI11::CLI11 PkgConfig::httplib)
target_compile_definitions(berth_cli PRIVATE BERTH_VERSION="${PROJECT_VERSION}")

# berth_cli leaves the CUDA backend to the program, so that the tests can link it to the PTX interpreter.
add_executable(berth main.cc)
target_link_libraries(berth PRIVATE berth_cli berth_cuda)
