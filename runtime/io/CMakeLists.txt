find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(pegtl 3.2 REQUIRED)
# The static library, since each shared one adds to the time that every run takes to start.
find_library(TARE_EXPAT NAMES libexpat.a expat REQUIRED)

tare_layer(tare_io runtime/io LINKS tare_base)
target_link_libraries(tare_io PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json taocpp::pegtl
                      ${TARE_EXPAT})
