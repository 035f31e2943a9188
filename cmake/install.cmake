# What `cmake --install` puts where. Nothing in the tree names its own place, so it can be moved.
include(CMakePackageConfigHelpers)

# Not GNUInstallDirs: the program looks for its modules in `../lib`.
install(TARGETS tare ${tare_modules} COMPONENT runtime
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES LICENSE DESTINATION share/doc/tare COMPONENT runtime)

# The notices of what is built in, where the system keeps them as Debian does.
foreach(package llvm-19-dev tao-pegtl-dev libcli11-dev libeigen3-dev libexpat1-dev
    libfast-float-dev nlohmann-json3-dev libjs-chart.js libjs-codemirror
    libyaml-dev libtomlplusplus-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION share/doc/tare/notices RENAME ${package} COMPONENT runtime)
  endif()
endforeach()

install(TARGETS libtare EXPORT tare COMPONENT runtime LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include COMPONENT development)
install(EXPORT tare NAMESPACE tare:: FILE tareConfig.cmake
  DESTINATION lib/cmake/tare COMPONENT development)

# A later version only adds to `tare.h`.
write_basic_package_version_file(tareConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tareConfigVersion.cmake
  DESTINATION lib/cmake/tare COMPONENT development)
configure_file(cmake/tare.pc.in tare.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tare.pc DESTINATION lib/pkgconfig COMPONENT development)

add_subdirectory(tools/manual)

# All that is installed, without the tests and benchmarks.
add_custom_target(tare_installable)
add_dependencies(tare_installable tare_runtime tare_manual_files)
