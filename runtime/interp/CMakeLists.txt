tare_layer(tare_interp runtime/interp LINKS tare_base)
