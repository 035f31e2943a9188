find_package(Eigen3 3.4 REQUIRED NO_MODULE)

tare_layer(tare_least_squares runtime/engine/least_squares LINKS tare_platform tare_values)
target_link_libraries(tare_least_squares PRIVATE Eigen3::Eigen)
set_source_files_properties(triangle.cpp slopes.cpp sparse_model.cpp PROPERTIES
  COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
# Eigen must add in the same order whatever the machine's vectors and caches are.
set_source_files_properties(linear_model.cpp PROPERTIES
  COMPILE_DEFINITIONS "EIGEN_MPL2_ONLY;EIGEN_DONT_VECTORIZE;EIGEN_NO_CPUID"
  SKIP_PRECOMPILE_HEADERS ON)
