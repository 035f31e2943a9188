tare_tests(programs tare_eval)
add_dependencies(test_programs tare_jit)
