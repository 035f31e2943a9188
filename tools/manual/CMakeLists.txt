# The man page and the shell completions, written from the table of commands.
add_executable(tare_manual main.cpp completions.cpp man_page.cpp)
target_link_libraries(tare_manual PRIVATE tare_command)
tare_expose_folder(tare_manual tools/manual)
target_compile_definitions(tare_manual PRIVATE TARE_VERSION="${PROJECT_VERSION}")

set(share ${CMAKE_CURRENT_BINARY_DIR}/share)
set(files
  ${share}/man/man1/tare.1
  ${share}/bash-completion/completions/tare
  ${share}/zsh/vendor-completions/_tare
  ${share}/fish/vendor_completions.d/tare.fish)
add_custom_command(OUTPUT ${files} COMMAND tare_manual ${files} DEPENDS tare_manual VERBATIM)
add_custom_target(tare_manual_files ALL DEPENDS ${files})
install(DIRECTORY ${share}/ DESTINATION share COMPONENT manual)
