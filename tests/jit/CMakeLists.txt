if(TARGET tare_jit_guard)
  tare_tests(jit tare_jit_guard)
endif()
