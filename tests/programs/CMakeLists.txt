tare_tests(programs tare_checks)
