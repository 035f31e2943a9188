tare_tests(fit tare_fit)
