# Each source is a program of its own: 0.1/host.c becomes compat_0_1_host_c.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c */*.cpp)
foreach(source ${sources})
  string(MAKE_C_IDENTIFIER compat_${source} program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE tare::tare m)
endforeach()

tare_pytest(compat)
