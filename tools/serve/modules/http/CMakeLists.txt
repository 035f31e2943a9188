pkg_check_modules(httplib ${tare_command_need} IMPORTED_TARGET cpp-httplib)

if(httplib_FOUND)
  tare_module(tare_http tare_serve module.cpp)
  target_include_directories(tare_http PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(tare_http PRIVATE PkgConfig::httplib Threads::Threads)
endif()
