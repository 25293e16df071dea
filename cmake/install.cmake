# Installs the program, and libberth with the one header that custom plugins need.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# One shared library holds everything, so that a plugin's build needs none of berth's dependencies.
add_library(berth_shared SHARED ${PROJECT_SOURCE_DIR}/host/cli/entry.cc)
target_link_libraries(berth_shared PRIVATE berth_cli berth_cuda)
target_link_options(berth_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_compile_features(berth_shared PUBLIC cxx_std_20)
target_include_directories(berth_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(berth_shared PROPERTIES OUTPUT_NAME berth EXPORT_NAME berth SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(berth::berth ALIAS berth_shared)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/berth)
install(TARGETS berth)
install(TARGETS berth_shared EXPORT berth)
install(DIRECTORY include/berth TYPE INCLUDE)
install(EXPORT berth NAMESPACE berth:: FILE berthConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(berthConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/berthConfigVersion.cmake DESTINATION ${package_folder})
