tare_layer(tare_test_support tests/support LINKS tare_command)
set_source_files_properties(files.cpp PROPERTIES
  COMPILE_DEFINITIONS TARE_PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
if(TARGET tare_jit)
  add_dependencies(tare_test_support tare_jit)
endif()
