# The JIT is a module with its own hidden copy of LLVM. It uses the other layers' headers and, but for
# `tare_threads`, none of their code, so it loads into any host.
find_program(TARE_LLVM_CONFIG NAMES llvm-config-19 llvm-config)

function(tare_ask_llvm variable)
  execute_process(COMMAND ${TARE_LLVM_CONFIG} ${ARGN}
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

if(TARE_LLVM_CONFIG)
  tare_ask_llvm(llvm_version --version)
endif()
if(NOT llvm_version MATCHES "^19\\.")
  message(STATUS "Building Tare without the JIT: set TARE_LLVM_CONFIG to the llvm-config of LLVM 19")
  return()
endif()
tare_ask_llvm(llvm_headers --includedir)
tare_ask_llvm(llvm_libraries --link-static --libfiles orcjit nativecodegen scalaropts)
tare_ask_llvm(llvm_support --link-static --libfiles support)

# Apart from the module, so that a test can make LLVM fail under it.
add_library(tare_jit_guard STATIC guard.cpp)
tare_expose_folder(tare_jit_guard runtime/engine/jit)
target_include_directories(tare_jit_guard SYSTEM PUBLIC ${llvm_headers})
target_link_libraries(tare_jit_guard PUBLIC ${llvm_support} z zstd tare_threads ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/guard\\.cpp$")
tare_module(tare_jit tare_engine ${sources})
foreach(folder compiler/kernel runtime/engine/core runtime/engine/jit)
  tare_expose_folder(tare_jit ${folder} PRIVATE)
endforeach()
target_include_directories(tare_jit SYSTEM PRIVATE ${llvm_headers})
# Nearly all of its time is spent inside LLVM, whose headers are slow to optimise.
target_compile_options(tare_jit PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(tare_jit PRIVATE ${llvm_libraries} tare_jit_guard)

target_link_options(tare_jit PRIVATE LINKER:--gc-sections)
