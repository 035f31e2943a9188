pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

tare_layer(tare_routines runtime/routines LINKS tare_base)
target_link_libraries(tare_routines PRIVATE PkgConfig::sleef PkgConfig::utf8proc)
target_include_directories(tare_routines SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
