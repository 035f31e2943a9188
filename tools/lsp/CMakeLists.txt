find_package(nlohmann_json 3 REQUIRED)

tare_layer(tare_lsp tools/lsp LINKS tare_assist tare_format tare_session)
target_link_libraries(tare_lsp PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(tare_lsp PRIVATE TARE_VERSION="${PROJECT_VERSION}")
