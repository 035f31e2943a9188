find_package(CLI11 2.1 REQUIRED)

add_subdirectory(page)
tare_layer(tare_assist tools/assist LINKS tare_init)
tare_layer(tare_format tools/format LINKS tare_grammar)
tare_layer(tare_serve tools/serve LINKS tare_page)
tare_expose_folder(tare_serve tools/http)
tare_layer(tare_cli tools/cli LINKS tare_format tare_serve tare_page tare_eval tare_baseline tare_diff tare_live tare_records tare_init tare_sweep)
tare_expose_folder(tare_cli tools/edit)
tare_embed(tare_cli example_files tools/cli/commands/example_files.h examples *.* embed)
target_link_libraries(tare_cli PRIVATE CLI11::CLI11)
set_source_files_properties(cli/cli.cpp PROPERTIES
  COMPILE_DEFINITIONS TARE_VERSION="${PROJECT_VERSION}")

add_executable(tare main.cpp)
target_link_libraries(tare PRIVATE tare_cli)
if(TARGET tare_jit)
  add_dependencies(tare tare_jit)
endif()

find_package(PkgConfig REQUIRED)
# A host that only links `libtare` need not have the libraries behind the command's modules.
if(PROJECT_IS_TOP_LEVEL OR TARE_INSTALL)
  set(tare_command_need REQUIRED)
else()
  set(tare_command_need QUIET)
endif()
add_subdirectory(http)
add_subdirectory(edit)
