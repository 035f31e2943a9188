add_test(NAME editors WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${TARE_PYTHON} -B -m pytest -q -p no:cacheprovider)
set_tests_properties(editors PROPERTIES ENVIRONMENT TARE_BUILD_DIR=${PROJECT_BINARY_DIR})
