tare_tests(engines tare_interp)
add_dependencies(test_engines tare_jit)
