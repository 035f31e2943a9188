find_package(pegtl 3.2 REQUIRED)

tare_tests(grammar tare_grammar taocpp::pegtl)
target_compile_definitions(test_grammar PRIVATE
  MISTAKES_FILE="${CMAKE_CURRENT_SOURCE_DIR}/mistakes.txt")
