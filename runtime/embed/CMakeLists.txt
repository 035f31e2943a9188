tare_layer(tare_arrow runtime/embed/arrow LINKS tare_columns tare_records)
tare_layer(tare_function runtime/embed/function LINKS tare_session)
add_subdirectory(c)
