find_package(PkgConfig REQUIRED)
pkg_check_modules(Unzip REQUIRED IMPORTED_TARGET GLOBAL libzip)

tare_module(tare_zip tare_tables unzip.cpp)
target_include_directories(tare_zip PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tare_zip PRIVATE PkgConfig::Unzip)
