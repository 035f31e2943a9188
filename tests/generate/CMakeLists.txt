add_executable(write_random_rules write_random_rules.cpp ../programs/random_program.cpp)
target_link_libraries(write_random_rules PRIVATE tare_generate)
target_include_directories(write_random_rules PRIVATE ${PROJECT_SOURCE_DIR})
tare_pytest(generate)
