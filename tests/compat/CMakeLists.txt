file(GLOB hosts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */host.c)
foreach(host ${hosts})
  cmake_path(GET host PARENT_PATH version)
  add_executable(compat_host_${version} ${host})
  target_link_libraries(compat_host_${version} PRIVATE tare::tare m)
endforeach()

tare_pytest(compat)
