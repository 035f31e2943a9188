tare_layer(tare_kernel compiler/kernel)
tare_layer(tare_model compiler/model LINKS tare_grammar)
tare_layer(tare_check compiler/check LINKS tare_model)
tare_embed(tare_check library_files compiler/check/library.h stdlib *.tare)
tare_layer(tare_plan compiler/plan LINKS tare_model tare_kernel)

# `Op` is a formula's operation in the flattener and a kernel's elsewhere, so they compile apart.
file(GLOB planning plan/*.cpp)
file(GLOB flattening plan/flatten*.cpp)
set_target_properties(tare_plan PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${planning} PROPERTIES UNITY_GROUP planning)
set_source_files_properties(${flattening} PROPERTIES UNITY_GROUP flattening)
