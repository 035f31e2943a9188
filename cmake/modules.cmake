# Lists the modules: shared objects that are loaded on first need, so that nothing links them.

# tare_find_modules(VARIABLE FOLDER) appends those defined in FOLDER or below it.
function(tare_find_modules variable folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "MODULE_LIBRARY")
      list(APPEND ${variable} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    tare_find_modules(${variable} ${child})
  endforeach()
  set(${variable} ${${variable}} PARENT_SCOPE)
endfunction()

set(tare_modules "")
tare_find_modules(tare_modules ${PROJECT_SOURCE_DIR}/runtime)
tare_find_modules(tare_modules ${PROJECT_SOURCE_DIR}/tools)
# One target for all that must be built before the `runtime` component is installed.
add_custom_target(tare_runtime)
add_dependencies(tare_runtime tare libtare)
