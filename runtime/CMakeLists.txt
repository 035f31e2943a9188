add_subdirectory(tables)
add_subdirectory(formulas)
add_subdirectory(engine)
tare_layer(tare_session runtime/session LINKS tare_check tare_formulas tare_least_squares tare_schedule tare_storage
           HIDES evaluator inquiry)
find_package(FastFloat REQUIRED)
target_link_libraries(tare_session PRIVATE FastFloat::fast_float)
# Only analyses link this, and privately, so that no tool can include it.
add_library(tare_inquiry INTERFACE)
tare_expose_folder(tare_inquiry runtime/session/inquiry INTERFACE)
add_subdirectory(analysis)
add_subdirectory(embed)
