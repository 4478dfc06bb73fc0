# Fails if a source below FOLDER includes a header of a layer that is not in the list ALLOWED.
cmake_minimum_required(VERSION 3.20)

file(GLOB_RECURSE files "${FOLDER}/*.cpp" "${FOLDER}/*.hpp" "${FOLDER}/*.mm")
foreach(file IN LISTS files)
  file(STRINGS "${file}" includes REGEX "^#include \"[^\"]+/")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"([^/]+)/.*" "\\1" layer "${include}")
    if(NOT layer IN_LIST ALLOWED)
      message(SEND_ERROR "${file} may not use ${layer}/; docs/architecture.md gives the layers")
    endif()
  endforeach()
endforeach()
