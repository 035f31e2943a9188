find_package(nlohmann_json 3 REQUIRED)
find_path(TARE_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED NO_CMAKE_FIND_ROOT_PATH
  DOC "The folder that holds Chart.js 3")

find_path(TARE_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror REQUIRED
  NO_CMAKE_FIND_ROOT_PATH DOC "The folder that holds CodeMirror 5")

tare_layer(tare_page tools/page LINKS tare_assist tare_session tare_overview tare_plot tare_registry)
tare_embed(tare_page page_assets tools/page/html.h tools/page/assets *.*)
tare_embed(tare_page chart_library tools/page/html.h ${TARE_CHART_JS} chart.min.js)
tare_embed(tare_page editor_library tools/page/html.h ${TARE_CODEMIRROR}
  "lib/codemirror.*s;addon/hint/show-hint.*s")
tare_embed(tare_page editor_grammar tools/page/html.h tools/editors/vscode tare.tmLanguage.json)
target_link_libraries(tare_page PRIVATE nlohmann_json::nlohmann_json)
