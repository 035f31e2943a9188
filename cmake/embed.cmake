# Run as a script: writes OUTPUT, a C++ file in which FUNCTION, declared in HEADER, lists the FILES
# under ROOT with their contents.
string(REPLACE "|" ";" files "${FILES}")
set(entries "")
foreach(file ${files})
  file(READ ${ROOT}/${file} bytes HEX)
  string(LENGTH "${bytes}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND entries "      {\"${file}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"

std::span<const tare::EmbeddedFile> tare::${FUNCTION}() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
