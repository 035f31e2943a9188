# `tare_check` is the compiler's.
tare_layer(tare_checks runtime/analysis/check LINKS tare_session)
foreach(question baseline init search sweep)
  tare_layer(tare_${question} runtime/analysis/${question} LINKS tare_checks)
endforeach()
foreach(question columns explain generate plot)
  tare_layer(tare_${question} runtime/analysis/${question} LINKS tare_session)
endforeach()
tare_embed(tare_generate language_files runtime/analysis/generate/language_files.h
  runtime/analysis/generate/languages *.*)
tare_layer(tare_apply runtime/analysis/apply LINKS tare_search)
tare_layer(tare_records runtime/analysis/records LINKS tare_explain tare_search)
tare_layer(tare_suggest runtime/analysis/suggest LINKS tare_apply tare_records)
tare_layer(tare_diff runtime/analysis/diff LINKS tare_columns tare_records)
tare_layer(tare_overview runtime/analysis/overview LINKS tare_records)
foreach(question checks columns diff explain overview plot search sweep)
  target_link_libraries(tare_${question} PRIVATE tare_inquiry)
endforeach()

find_package(nlohmann_json 3 REQUIRED)
tare_layer(tare_registry runtime/analysis/registry LINKS tare_apply tare_diff tare_generate tare_records
  tare_suggest tare_sweep)
target_link_libraries(tare_registry PRIVATE nlohmann_json::nlohmann_json)

tare_optimise_lightly(tare_apply tare_baseline tare_diff tare_explain tare_generate tare_init tare_overview tare_plot
  tare_records tare_registry tare_sweep)
