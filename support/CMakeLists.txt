find_package(FastFloat REQUIRED)

tare_layer(tare_text support/text LINKS PkgConfig::utf8proc)
tare_layer(tare_diagnostics support/diagnostics LINKS tare_text)
tare_layer(tare_values support/values LINKS tare_text)
tare_layer(tare_json support/json LINKS tare_values)

# Apart from the rest of the platform layer, so that a module can link it.
add_library(tare_threads STATIC platform/posix/threads.cpp)
target_link_libraries(tare_threads PUBLIC Threads::Threads)
tare_expose_folder(tare_threads support/platform)

# The static library, since each shared one adds to the time that every run takes to start.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
tare_layer(tare_platform support/platform WITHOUT posix/threads.cpp
  LINKS tare_diagnostics tare_threads ${CMAKE_DL_LIBS})
target_link_libraries(tare_platform PRIVATE Boost::context)
