find_package(Catch2 2.13 REQUIRED)

add_library(tare_test_main STATIC main.cpp)
target_link_libraries(tare_test_main PUBLIC Catch2::Catch2)
target_compile_options(tare_test_main PUBLIC -O0)

# tare_tests(NAME libraries...) makes one test program of the calling folder's source files.
function(tare_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE tare_test_main ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# tare_pytest(NAME options...) runs pytest in the calling folder.
function(tare_pytest name)
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${TARE_PYTHON} -B -m pytest -q -p no:cacheprovider ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TARE_BUILD_DIR=${PROJECT_BINARY_DIR})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
