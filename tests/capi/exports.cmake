# Run as a script: LIBRARY must export exactly the functions that HEADER declares.
file(READ ${HEADER} text)
string(REGEX MATCHALL "\nTARE_API [^(]*" declared "${text}")
list(TRANSFORM declared REPLACE "^.*[ *\n]" "")

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${symbols}")
list(TRANSFORM exported STRIP)

set(absent ${declared})
list(REMOVE_ITEM absent ${exported})
set(undeclared ${exported})
list(REMOVE_ITEM undeclared ${declared})
if(NOT declared OR absent OR undeclared)
  message(FATAL_ERROR "declared but not exported: ${absent}\nexported but not declared: ${undeclared}")
endif()
