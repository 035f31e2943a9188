find_package(FastFloat REQUIRED)
find_package(pegtl 3.2 REQUIRED)

tare_layer(tare_formulas runtime/formulas LINKS tare_tables)
target_link_libraries(tare_formulas PRIVATE FastFloat::fast_float taocpp::pegtl)
tare_optimise_lightly(tare_formulas)
