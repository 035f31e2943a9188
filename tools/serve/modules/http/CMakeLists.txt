pkg_check_modules(httplib ${tare_command_need} IMPORTED_TARGET cpp-httplib)

if(httplib_FOUND)
  tare_module(tare_http COMMAND_ONLY module.cpp)
  target_link_libraries(tare_http PRIVATE PkgConfig::httplib Threads::Threads)
endif()
