find_package(FastFloat REQUIRED)

tare_layer(tare_text support/text LINKS PkgConfig::utf8proc)
tare_layer(tare_diagnostics support/diagnostics LINKS tare_text)
tare_optimise_lightly(tare_diagnostics)
tare_layer(tare_values support/values LINKS tare_diagnostics)
tare_layer(tare_json support/json LINKS tare_values)

# Apart from the rest of the platform layer, so that a module can link it.
add_library(tare_threads STATIC platform/${tare_system}/threads.cpp)
target_link_libraries(tare_threads PUBLIC Threads::Threads)
tare_expose_folder(tare_threads support/platform)

set(left_out ${tare_system}/threads.cpp)
if(EMSCRIPTEN)
  # It has most of POSIX. A file in `web` takes the place of any other of its name.
  file(GLOB replaced CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/platform/web platform/web/*.cpp)
  list(TRANSFORM replaced PREPEND posix/ OUTPUT_VARIABLE replaced_posix)
  list(APPEND left_out ${replaced} ${replaced_posix} memory_watch.cpp posix/fiber.cpp posix/module.cpp)
endif()
tare_layer(tare_platform support/platform WITHOUT ${left_out}
  LINKS tare_diagnostics tare_threads ${CMAKE_DL_LIBS})
if(WIN32)
  # `windows.h` defines macros with everyday names, so it stays out of the other files' unit.
  file(GLOB windows_sources CONFIGURE_DEPENDS platform/windows/*.cpp)
  set_target_properties(tare_platform PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${windows_sources} PROPERTIES UNITY_GROUP windows)
  target_link_options(tare_platform INTERFACE LINKER:--undefined=fma
    LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
elseif(NOT EMSCRIPTEN)
  # The static library, since each shared one adds to the time that every run takes to start.
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
  target_link_libraries(tare_platform PRIVATE Boost::context)
endif()
