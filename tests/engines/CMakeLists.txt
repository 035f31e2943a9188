tare_tests(engines tare_interpreter)
