tare_layer(tare_interpreter runtime/engine/interpreter LINKS tare_engine)

# Nothing reads the floating-point flags, and GCC vectorises `floor` only once it is told so.
set_source_files_properties(lane_loops.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fopenmp-simd;-fno-trapping-math"
  SKIP_PRECOMPILE_HEADERS ON)
