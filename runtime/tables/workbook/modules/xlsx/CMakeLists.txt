find_package(PkgConfig REQUIRED)
pkg_check_modules(xlsx_libraries REQUIRED IMPORTED_TARGET xlsxwriter libzip)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tare_module(tare_xlsx ${sources})
target_link_libraries(tare_xlsx PRIVATE PkgConfig::xlsx_libraries)
