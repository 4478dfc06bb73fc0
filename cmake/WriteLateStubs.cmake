# Writes STUBS, a C file that defines each function that the list ARCHIVES calls in the list LIBRARIES, and LIST, which
# has each library's file name on a line. NM and OBJDUMP are those programs. See LateLibraries.cmake.
cmake_minimum_required(VERSION 3.20)

# The names of one type of symbol, from the lines "NAME[@VERSION] TYPE ..." that nm prints with these arguments.
function(list_symbols result type)
  execute_process(COMMAND "${NM}" --portability ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" lines "${text}")
  list(FILTER lines INCLUDE REGEX "^[^ ]+ ${type}( |$)")
  list(TRANSFORM lines REPLACE "[@ ].*" "")
  list(REMOVE_DUPLICATES lines)
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

list_symbols(called U --undefined-only ${ARCHIVES})
foreach(function IN LISTS called)
  set(is_called_${function} TRUE)
endforeach()

# The stub is hidden, so that one library's calls of another never come to it. It passes its slot in r11, which holds
# no argument. After its slot, which has the function's address once that is known, come the two names.
set(stubs [[
#define STUB(library, function)                              \
  __asm__(".pushsection .data\n"                             \
          ".balign 8\n"                                      \
          "1: .quad 0\n"                                     \
          ".asciz \"" library "\"\n"                         \
          ".asciz \"" function "\"\n"                        \
          ".text\n"                                          \
          ".globl " function "\n"                            \
          ".hidden " function "\n"                           \
          ".type " function ", @function\n"                  \
          function ": endbr64\n"                             \
          "leaq 1b(%rip), %r11\n"                            \
          "cmpq $0, (%r11)\n"                                \
          "je granary_first_call\n"                          \
          "jmpq *(%r11)\n"                                   \
          ".size " function ", . - " function "\n"           \
          ".popsection");
]])
set(names "")
foreach(library IN LISTS LIBRARIES)
  execute_process(COMMAND "${OBJDUMP}" --private-headers "${library}" OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${library} does not say its own name")
  endif()
  set(name "${CMAKE_MATCH_1}")
  string(APPEND names "${name}\n")
  list_symbols(offered T --dynamic --defined-only "${library}")
  foreach(function IN LISTS offered)
    if(is_called_${function})
      string(APPEND stubs "STUB(\"${name}\", \"${function}\")\n")
    endif()
  endforeach()
endforeach()
file(WRITE "${STUBS}" "${stubs}")
file(WRITE "${LIST}" "${names}")
