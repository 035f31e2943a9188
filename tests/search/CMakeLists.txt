tare_tests(search tare_test_support)
