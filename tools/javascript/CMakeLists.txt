# One WebAssembly module holds the command and `tare.h`. It is linked twice, for the JavaScript
# around it: `disk` reads the computer's files through Node, and `memory` keeps files of its own.
set(header ${PROJECT_SOURCE_DIR}/include/tare.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} exports REGEX "^TARE_API ")
list(JOIN exports " " exports)
string(REGEX MATCHALL "tare_[a-z_]+\\(" exports "${exports}")
list(TRANSFORM exports REPLACE "(.*)\\(" "_\\1")
list(JOIN exports "," exports)

add_library(tare_web_entries OBJECT ../main.cpp small_stack.cpp workbench.cpp)
target_link_libraries(tare_web_entries PUBLIC tare_command libtare embind)
# This Emscripten's Binaryen cannot link at -O2. The objects are optimised already.
target_link_options(tare_web_entries INTERFACE -O1 LINKER:--wrap=sbrk
  -sEXPORTED_FUNCTIONS=_main,_malloc,_free,_tare_use_small_stack,${exports}
  -sEXPORTED_RUNTIME_METHODS=callMain,addFunction,stackRestore,FS,ENV,HEAPU8
  -sMODULARIZE -sEXPORT_ES6 -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM -sALLOW_TABLE_GROWTH
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=16MB -sINITIAL_MEMORY=32MB)

foreach(files disk memory)
  add_executable(tare_${files})
  target_link_libraries(tare_${files} PRIVATE tare_web_entries)
  set_target_properties(tare_${files} PROPERTIES OUTPUT_NAME ${files} SUFFIX .mjs)
endforeach()
target_link_options(tare_disk PRIVATE -sENVIRONMENT=node -sNODERAWFS
  --post-js=${CMAKE_CURRENT_SOURCE_DIR}/use_host_files.js)
target_link_options(tare_memory PRIVATE -sENVIRONMENT=web,worker)
add_custom_target(tare_ported DEPENDS tare_disk tare_memory)
