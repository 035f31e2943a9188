if(NOT TARE_INSTALL)
  return()
endif()

tare_pytest(install --ignore test_fetch_content.py)

tare_pytest(fetch_content test_fetch_content.py)
# It is a whole build, which uses every core.
set_tests_properties(fetch_content PROPERTIES RUN_SERIAL ON)

# Only so that clang-tidy knows how to compile them.
set(embed ${PROJECT_SOURCE_DIR}/examples/embed)
add_library(hosts OBJECT EXCLUDE_FROM_ALL
  threaded_host/main.cpp ${embed}/c/price.c ${embed}/cpp/watch.cpp)
set_target_properties(hosts PROPERTIES UNITY_BUILD OFF)
target_include_directories(hosts PRIVATE ${PROJECT_SOURCE_DIR}/include)
