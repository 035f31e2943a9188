tare_layer(tare_fuzz_targets tests/fuzz/targets LINKS tare_check tare_format tare_formulas tare_tables PkgConfig::Unzip)
tare_tests(fuzz tare_fuzz_targets tare_test_support)

# Only `scripts/fuzz` builds it, with clang. It is always defined so that clang-tidy can compile it.
add_executable(tare_fuzz EXCLUDE_FROM_ALL driver/main.cpp driver/mutator.cpp)
target_link_libraries(tare_fuzz PRIVATE tare_fuzz_targets)
target_link_options(tare_fuzz PRIVATE -fsanitize=fuzzer)
