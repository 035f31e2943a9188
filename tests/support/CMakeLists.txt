tare_layer(tare_test_support tests/support LINKS tare_command)
set_source_files_properties(files.cpp PROPERTIES
  COMPILE_DEFINITIONS TARE_PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
