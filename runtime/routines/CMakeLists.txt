tare_layer(tare_routines runtime/routines LINKS tare_base)
