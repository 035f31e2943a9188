find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
# The static libraries, since each shared one adds to the time that every run takes to start.
find_library(TARE_EXPAT NAMES libexpat.a expat REQUIRED)
find_library(TARE_YAML NAMES libyaml.a yaml REQUIRED)

tare_layer(tare_tables runtime/tables LINKS tare_json tare_model tare_platform)
target_link_libraries(tare_tables PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json taocpp::pegtl
                      ${TARE_EXPAT} ${TARE_YAML})
target_compile_definitions(tare_tables PRIVATE YAML_DECLARE_STATIC)
# toml++ is all headers, which only this file has to see.
set_source_files_properties(toml/parse_toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_subdirectory(workbook/modules/xlsx)
add_subdirectory(workbook/modules/zip)
