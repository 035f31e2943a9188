tare_tests(capi tare::tare Threads::Threads)
add_test(NAME capi_exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:libtare>
  -DHEADER=${PROJECT_SOURCE_DIR}/include/tare.h -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
