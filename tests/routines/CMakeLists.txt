tare_tests(routines tare_routines)
