# Defines a layer: a library that can include only itself and the layers it links.

# Makes `#include "FOLDER/..."` work for TARGET and its users. The include root holds a link to that
# one folder, so an include against the direction of the layers does not build. A third argument,
# PRIVATE, keeps it from the users.
function(tare_expose_folder target folder)
  set(root ${PROJECT_BINARY_DIR}/layers/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  set(scope PUBLIC)
  if(ARGN)
    set(scope ${ARGN})
  endif()
  target_include_directories(${target} ${scope} ${root})
endfunction()

# Parsing the standard headers is most of a small file's build time, so they are parsed once.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/common_headers.cpp CONTENT "")
add_library(tare_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
target_link_libraries(tare_common_headers PRIVATE fmt::fmt)
target_precompile_headers(tare_common_headers PRIVATE
  <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory>
  <mutex> <optional> <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector>
  <fmt/format.h>)

# Has TARGET see all of FOLDER, and its users all but the subfolders that follow.
function(tare_expose_all_but target folder)
  tare_expose_folder(${target} ${folder} PRIVATE)
  set(source ${PROJECT_SOURCE_DIR}/${folder})
  set(root ${PROJECT_BINARY_DIR}/layers/${target}_public)
  file(MAKE_DIRECTORY ${root}/${folder})
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${source} ${source}/*)
  list(REMOVE_ITEM entries ${ARGN})
  foreach(entry ${entries})
    file(CREATE_LINK ${source}/${entry} ${root}/${folder}/${entry} SYMBOLIC)
  endforeach()
  target_include_directories(${target} INTERFACE ${root})
endfunction()

# tare_layer(TARGET FOLDER [WITHOUT files...] [LINKS libraries...] [HIDES subfolders...]) builds every
# source file under FOLDER, but for those and the ones in a folder called `modules` or named for
# another system. Other layers cannot include what it hides.
function(tare_layer target folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "WITHOUT;LINKS;HIDES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/${folder}/(.*/)?modules/")
  list(FILTER sources EXCLUDE REGEX "/${folder}/${tare_other_systems}/")
  foreach(file ${layer_WITHOUT})
    list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/${folder}/${file})
  endforeach()
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC fmt::fmt ${layer_LINKS})
  target_precompile_headers(${target} REUSE_FROM tare_common_headers)
  if(layer_HIDES)
    tare_expose_all_but(${target} ${folder} ${layer_HIDES})
  else()
    tare_expose_folder(${target} ${folder})
  endif()
endfunction()

# For targets that have no inner loops of note, which then build much sooner.
function(tare_optimise_lightly)
  foreach(target ${ARGN})
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()

# Has a shared object export only `tare_*`, so that nothing in it clashes with a host's own code.
function(tare_export_own_names target)
  # A DLL exports only what is marked.
  if(WIN32)
    target_compile_definitions(${target} PRIVATE TARE_EXPORTS)
    return()
  endif()
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  # Clang leaves a sanitizer's functions for the program to supply.
  if(NOT TARE_SANITIZE)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

# tare_module(TARGET USER SOURCES...) builds a shared object that the layer USER loads on first need,
# through `support/platform/module.h`. With TARE_LINK_MODULES, USER links it instead.
function(tare_module target user)
  if(TARE_LINK_MODULES)
    add_library(${target} STATIC ${ARGN})
    target_link_libraries(${user} PRIVATE ${target})
    target_compile_definitions(${user} PRIVATE TARE_LINK_MODULES)
  else()
    add_library(${target} MODULE ${ARGN})
    set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
    tare_export_own_names(${target})
    add_dependencies(${user} ${target})
  endif()
endfunction()

# tare_embed(TARGET FUNCTION HEADER FOLDER PATTERN [SKIPPED]) builds the files that match, at any
# depth, into TARGET, in name order. SKIPPED is a subfolder to leave out.
function(tare_embed target function header folder pattern)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE root)
  list(TRANSFORM pattern PREPEND ${root}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${pattern})
  if(ARGN)
    list(FILTER files EXCLUDE REGEX "^${ARGN}/")
  endif()
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  list(JOIN files "|" joined)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DHEADER=${header}
            -DROOT=${root} -DFILES=${joined} -P ${script})
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
