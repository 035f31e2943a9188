pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)
tare_tests(capi tare::tare Threads::Threads PkgConfig::xlsxwriter)
# For the structs of the Arrow interface.
target_include_directories(test_capi PRIVATE ${PROJECT_SOURCE_DIR})
add_test(NAME capi_exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:libtare>
  -DHEADER=${PROJECT_SOURCE_DIR}/include/tare.h -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
