tare_tests(jit tare_jit_guard)
