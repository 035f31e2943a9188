tare_tests(diff tare_test_support)
