tare_tests(engines tare_interpreter)
add_dependencies(test_engines tare_jit)
