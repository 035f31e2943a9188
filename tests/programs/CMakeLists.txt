tare_tests(programs tare_session)
add_dependencies(test_programs tare_jit)
