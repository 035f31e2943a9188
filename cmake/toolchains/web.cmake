# Cross-builds for WebAssembly with Emscripten. `scripts/package web` builds the libraries.
include($ENV{EMSCRIPTEN_ROOT}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_C_FLAGS_INIT "-msimd128 -fwasm-exceptions")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
set(PKG_CONFIG_ARGN --static)
