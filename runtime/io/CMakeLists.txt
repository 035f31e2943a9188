find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

tare_layer(tare_io runtime/io LINKS tare_base)
target_link_libraries(tare_io PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json)
