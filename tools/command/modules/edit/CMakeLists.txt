pkg_check_modules(libedit ${tare_command_need} IMPORTED_TARGET libedit)

if(libedit_FOUND)
  tare_module(tare_edit tare_command module.cpp)
  target_include_directories(tare_edit PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(tare_edit PRIVATE PkgConfig::libedit)
endif()
