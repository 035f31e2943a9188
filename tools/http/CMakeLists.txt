find_package(PkgConfig REQUIRED)
# A host that only links `libtare` need not have it.
if(PROJECT_IS_TOP_LEVEL OR TARE_INSTALL)
  set(need REQUIRED)
else()
  set(need QUIET)
endif()
pkg_check_modules(httplib ${need} IMPORTED_TARGET cpp-httplib)

if(httplib_FOUND)
  tare_module(tare_http COMMAND_ONLY module.cpp)
  target_link_libraries(tare_http PRIVATE PkgConfig::httplib Threads::Threads)
endif()
