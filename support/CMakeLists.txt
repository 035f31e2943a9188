find_package(FastFloat REQUIRED)

tare_layer(tare_text support/text LINKS PkgConfig::utf8proc)
tare_layer(tare_diagnostics support/diagnostics LINKS tare_text)
tare_layer(tare_values support/values LINKS tare_text)
tare_layer(tare_platform support/platform LINKS tare_diagnostics Threads::Threads ${CMAKE_DL_LIBS})
