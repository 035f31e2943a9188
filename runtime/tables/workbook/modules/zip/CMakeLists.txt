find_package(PkgConfig REQUIRED)
pkg_check_modules(Unzip REQUIRED IMPORTED_TARGET GLOBAL libzip)

tare_module(tare_zip unzip.cpp)
target_link_libraries(tare_zip PRIVATE PkgConfig::Unzip)
