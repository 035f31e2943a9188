find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(pegtl 3.2 REQUIRED)
# The static library, since each shared one adds to the time that every run takes to start.
find_library(TARE_EXPAT NAMES libexpat.a expat REQUIRED)

tare_layer(tare_tables runtime/tables LINKS tare_json tare_model tare_platform)
target_link_libraries(tare_tables PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json taocpp::pegtl
                      ${TARE_EXPAT})
add_subdirectory(workbook/modules/xlsx)
add_subdirectory(workbook/modules/zip)
