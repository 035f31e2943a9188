find_package(CLI11 2.1 REQUIRED)

tare_layer(tare_assist tools/assist LINKS tare_init)
add_subdirectory(page)
tare_layer(tare_format tools/format LINKS tare_grammar)
add_subdirectory(lsp)
tare_layer(tare_serve tools/serve LINKS tare_page)
tare_layer(tare_command tools/command LINKS tare_lsp tare_assist tare_format tare_serve tare_page tare_session tare_baseline tare_registry tare_init tare_sweep)
tare_embed(tare_command example_files tools/command/commands/example_files.h examples *.* embed)
target_link_libraries(tare_command PRIVATE CLI11::CLI11)
set_source_files_properties(command/cli.cpp PROPERTIES
  COMPILE_DEFINITIONS TARE_VERSION="${PROJECT_VERSION}")

tare_optimise_lightly(tare_assist tare_command tare_format tare_lsp tare_page tare_serve)

if(EMSCRIPTEN)
  add_subdirectory(javascript)
else()
  add_executable(tare main.cpp)
  target_link_libraries(tare PRIVATE tare_command)
endif()
if(WIN32)
  add_custom_target(tare_ported DEPENDS tare libtare)
  enable_language(RC)
  target_sources(tare PRIVATE windows/tare.rc)
  set_source_files_properties(windows/tare.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/windows/tare.manifest)
  # As much as the main thread has on Linux. Other threads get the same.
  target_link_options(tare PRIVATE LINKER:--stack,8388608)
endif()

find_package(PkgConfig REQUIRED)
# A host that only links `libtare` need not have the libraries behind the command's modules.
if(PROJECT_IS_TOP_LEVEL OR TARE_INSTALL)
  set(tare_command_need REQUIRED)
else()
  set(tare_command_need QUIET)
endif()
add_subdirectory(serve/modules/http)
add_subdirectory(command/modules/edit)
