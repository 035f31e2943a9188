tare_layer(tare_io runtime/io LINKS tare_base)
