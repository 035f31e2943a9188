tare_tests(io tare_tables PkgConfig::Unzip)
