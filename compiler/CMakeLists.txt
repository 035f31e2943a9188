tare_layer(tare_kernel compiler/kernel)
tare_layer(tare_model compiler/model LINKS tare_grammar)
tare_layer(tare_check compiler/check LINKS tare_model)
tare_layer(tare_plan compiler/plan LINKS tare_model tare_kernel)
