# Installs the program with its examples and docs, and libberth with the one header that custom plugins need.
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
install(DIRECTORY configs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/berth)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# kubectl finds its plugins by name.
file(CREATE_LINK berth ${PROJECT_BINARY_DIR}/kubectl-berth SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-berth TYPE BIN)

add_custom_command(OUTPUT berth.bash berth.zsh DEPENDS berth
                   COMMAND berth completion bash > berth.bash
                   COMMAND berth completion zsh > berth.zsh)
add_custom_target(berth_completions ALL DEPENDS berth.bash berth.zsh)
install(FILES ${PROJECT_BINARY_DIR}/berth.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME berth)
install(FILES ${PROJECT_BINARY_DIR}/berth.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _berth)

install(TARGETS berth_shared EXPORT berth)
install(DIRECTORY include/berth TYPE INCLUDE)
install(EXPORT berth NAMESPACE berth:: FILE berthConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(berthConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/berthConfigVersion.cmake DESTINATION ${package_folder})
