tare_tests(fit tare_least_squares)
