find_package(FastFloat REQUIRED)

tare_layer(tare_grammar grammar LINKS tare_diagnostics)
target_link_libraries(tare_grammar PRIVATE taocpp::pegtl FastFloat::fast_float)
