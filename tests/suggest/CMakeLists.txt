tare_tests(suggest tare_suggest tare_format)
