find_package(PkgConfig REQUIRED)
pkg_check_modules(xlsx_libraries REQUIRED IMPORTED_TARGET xlsxwriter libzip)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tare_module(tare_xlsx tare_tables ${sources})
target_include_directories(tare_xlsx PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tare_xlsx PRIVATE PkgConfig::xlsx_libraries)
