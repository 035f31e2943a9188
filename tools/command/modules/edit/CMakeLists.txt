pkg_check_modules(libedit ${tare_command_need} IMPORTED_TARGET libedit)

if(libedit_FOUND)
  tare_module(tare_edit COMMAND_ONLY module.cpp)
  target_link_libraries(tare_edit PRIVATE PkgConfig::libedit)
endif()
