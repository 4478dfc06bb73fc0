# In the `fuzz` preset, fuzz/NAME_fuzzer.cpp becomes the libFuzzer program build/fuzz-sanitized/fuzz/NAME_fuzzer.
# In the others it is only an object file, which lets the linter see it.

include("${PROJECT_SOURCE_DIR}/cmake/Programs.cmake")
option(GRANARY_FUZZ "Link the fuzzers; needs Clang and the flags of the fuzz preset" OFF)
list(APPEND CMAKE_BUILD_RPATH "${GRANARY_TOOLS}/lib")

add_library(granary_fuzz_support OBJECT EXCLUDE_FROM_ALL support/cut.cpp)
target_include_directories(granary_fuzz_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(granary_fuzz_support PUBLIC granary_base)

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM target)
  if(GRANARY_FUZZ)
    add_executable(${target} EXCLUDE_FROM_ALL "${source}")
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT EXCLUDE_FROM_ALL "${source}")
  endif()
  target_link_libraries(${target} PRIVATE granary_fuzz_support)
  granary_link_included_layers(${target} "${source}")
endforeach()
