tare_tests(cli tare_test_support PkgConfig::Unzip)
