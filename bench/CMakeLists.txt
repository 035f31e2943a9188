add_executable(tare_bench driver.cpp)
target_link_libraries(tare_bench PRIVATE tare::tare)
add_executable(bench_call fetched_call.cpp)
target_link_libraries(bench_call PRIVATE tare::tare)

# `bench/run` builds these when it needs them.
add_executable(bench_cost EXCLUDE_FROM_ALL cost.cpp)
add_executable(bench_no_op EXCLUDE_FROM_ALL no_op.cpp)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_executable(bench_tuned EXCLUDE_FROM_ALL with_cpp.cpp)
  # Unlike Tare, this peer is built for the one machine that it runs on.
  target_compile_options(bench_tuned PRIVATE -O3 -march=native -fno-trapping-math)
  target_link_libraries(bench_tuned PRIVATE OpenMP::OpenMP_CXX mvec)
endif()
