find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

tare_layer(tare_routines runtime/engine/routines LINKS tare_engine tare_values)
target_link_libraries(tare_routines PRIVATE PkgConfig::utf8proc Eigen3::Eigen)
target_include_directories(tare_routines SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
# Eigen must add in the same order whatever the machine's vectors and caches are.
set_source_files_properties(equilibrium.cpp PROPERTIES
  COMPILE_DEFINITIONS "EIGEN_MPL2_ONLY;EIGEN_DONT_VECTORIZE;EIGEN_NO_CPUID"
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
  SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(trigonometry.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fopenmp-simd;-fno-trapping-math"
  SKIP_PRECOMPILE_HEADERS ON)
