# Compiler settings that every target shares.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # What suits a host's own code would change Tare's results, or stop it from building.
  add_compile_options(-fno-fast-math -fexceptions)
endif()
set(CMAKE_UNITY_BUILD ${TARE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # one unit for each target

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A fused multiply-add rounds once where the two engines must both round twice.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside std::string and std::variant where nothing is wrong.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  # It takes a source file that a unity build includes for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  add_compile_options(-Wshadow=local)
  # It would otherwise spend a tenth of its time on a layer collecting garbage. In kilobytes.
  add_compile_options(--param=ggc-min-heapsize=1048576)
else()
  # The one is in libstdc++'s own `stable_sort`, and the other in the files that are built in.
  add_compile_options(-Wno-deprecated-declarations -Wno-overlength-strings)
endif()
if(TARE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(WIN32)
  set(tare_system windows)
  set(tare_other_systems "(posix|web)")
  # One file each, with nothing to install.
  set(TARE_LINK_MODULES ON)
  set(TARE_JIT OFF)
  add_link_options(-static)
  # GCC counts on the registers that its copy of a template keeps, but the linker may pick another.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-ipa-ra>)
  add_compile_definitions(WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 XML_STATIC ZIP_STATIC UTF8PROC_STATIC)
  # GCC cannot align the stack for AVX on Windows, and a layer has more sections than COFF allows.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>")
elseif(EMSCRIPTEN)
  set(tare_system web)
  set(tare_other_systems windows)
  set(TARE_LINK_MODULES ON)
  set(TARE_JIT OFF)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  # Debian's packages of headers alone would refuse a pointer of another size.
  set(CMAKE_SIZEOF_VOID_P "")
  include_directories(SYSTEM ${CMAKE_PREFIX_PATH}/include)
  add_compile_options(--include=${PROJECT_SOURCE_DIR}/support/platform/web/library_gaps.h)
  # Emscripten has the SSE2 instructions that the table readers use, as its own.
  add_compile_options(-msse2)
  # The limits keep sizes in memory within 32 bits, and not every operation has a vector form.
  add_compile_options(-Wno-c++11-narrowing -Wno-pass-failed)
else()
  add_link_options(LINKER:--as-needed)
  set(tare_system posix)
  set(tare_other_systems "(web|windows)")
endif()

set(TARE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
if(TARE_SANITIZE)
  # Without -fno-sanitize-recover, undefined behaviour is only printed and the test still passes.
  add_compile_options(-fsanitize=${TARE_SANITIZE} -fno-sanitize-recover=all
    -O1 -g1 -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TARE_SANITIZE})
endif()

find_package(fmt 9 REQUIRED)
find_package(pegtl 3.2 REQUIRED)
# Its reader of files, which nothing uses, would bring in `windows.h` and all of its macros.
target_compile_definitions(taocpp::pegtl INTERFACE TAO_PEGTL_FILE_INPUT_HPP)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
