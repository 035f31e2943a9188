tare_tests(io tare_io PkgConfig::Unzip)
