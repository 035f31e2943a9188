file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(EMSCRIPTEN)
  add_library(libtare STATIC ${sources})
else()
  add_library(libtare SHARED ${sources})
  # The layers are linked into it, so a host links nothing else and sees only `tare_*`.
  tare_export_own_names(libtare)
endif()
add_library(tare::tare ALIAS libtare)
set_target_properties(libtare PROPERTIES
  OUTPUT_NAME tare EXPORT_NAME tare VERSION ${PROJECT_VERSION} SOVERSION 0
  DEFINE_SYMBOL "")
if(WIN32)
  set_target_properties(libtare PROPERTIES PREFIX "")
endif()
target_include_directories(libtare PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_precompile_headers(libtare REUSE_FROM tare_common_headers)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS TARE_VERSION="${PROJECT_VERSION}")

tare_expose_folder(libtare runtime/embed/c PRIVATE)
target_link_libraries(libtare PRIVATE tare_arrow tare_function tare_session tare_registry)
