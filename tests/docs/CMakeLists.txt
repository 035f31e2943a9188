tare_tests(docs tare_test_support)
