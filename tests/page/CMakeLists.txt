tare_tests(page tare_test_support)
