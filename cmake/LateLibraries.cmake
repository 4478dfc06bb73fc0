# Loading a shared library costs the same whether or not a command uses it, and all of them together cost ten
# milliseconds. So on x86-64 Linux the program loads each at the first call of one of its functions. Elsewhere, and in
# tests, they are linked as usual. src/base/os/late_calls.cpp tells how a call gets there.

# granary_load_late(PROGRAM LAYERS layers... LIBRARIES names...): links PROGRAM with a stub for each function of those
# libraries that the layers call. A library stays linked if one of its variables is used. The file names of the
# libraries go to late-libraries.txt in the build folder.
function(granary_load_late program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LAYERS;LIBRARIES")
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    return()
  endif()
  # A sanitizer cannot see that a stub's slot passes from one thread to another.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR GRANARY_FUZZ)
    return()
  endif()
  set(libraries)
  foreach(name IN LISTS arg_LIBRARIES)
    find_library(late_${name}_LIBRARY lib${name}.so REQUIRED)
    list(APPEND libraries "${late_${name}_LIBRARY}")
  endforeach()
  list(TRANSFORM arg_LAYERS REPLACE ".+" "$<TARGET_FILE:granary_\\0>" OUTPUT_VARIABLE archives)

  set(script "${PROJECT_SOURCE_DIR}/cmake/WriteLateStubs.cmake")
  add_custom_command(OUTPUT late_stubs.c "${PROJECT_BINARY_DIR}/late-libraries.txt"
    COMMAND "${CMAKE_COMMAND}" "-DARCHIVES=${archives}" "-DLIBRARIES=${libraries}" "-DNM=${CMAKE_NM}"
            "-DOBJDUMP=${CMAKE_OBJDUMP}" -DSTUBS=late_stubs.c "-DLIST=${PROJECT_BINARY_DIR}/late-libraries.txt"
            -P "${script}"
    DEPENDS ${archives} ${libraries} "${script}" COMMENT "Writing the stubs of libraries that load late" VERBATIM)
  target_sources(${program} PRIVATE late_stubs.c)
  target_link_options(${program} PRIVATE LINKER:--as-needed)

  # The C++ library and fmt are always used, so they are linked in.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    include("${PROJECT_SOURCE_DIR}/cmake/CompiledFmt.cmake")
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:granary_fmt>)
    target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
  endif()
endfunction()
