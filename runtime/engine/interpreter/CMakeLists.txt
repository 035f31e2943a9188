tare_layer(tare_interpreter runtime/engine/interpreter LINKS tare_engine)

# Nothing reads the floating-point flags, and GCC vectorises `floor` only once it is told so.
# Clang flattens only one level of calls by itself.
set_source_files_properties(lane_loops.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fopenmp-simd;-fno-trapping-math;$<$<CXX_COMPILER_ID:Clang>:-mllvm=-inline-threshold=100000>"
  SKIP_PRECOMPILE_HEADERS ON)
