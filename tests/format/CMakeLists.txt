tare_tests(format tare_test_support)
target_sources(test_format PRIVATE ../programs/random_program.cpp)
target_include_directories(test_format PRIVATE ${PROJECT_SOURCE_DIR})
