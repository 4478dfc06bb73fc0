cmake_minimum_required(VERSION 3.20)
project(granary VERSION 0.1.0 LANGUAGES C CXX)

# Inside another project Granary is the runtime library alone, which needs nothing but a C++17 compiler.
string(COMPARE NOTEQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" granary_is_embedded)
option(GRANARY_RUNTIME_ONLY "Build only granary_runtime" ${granary_is_embedded})
option(GRANARY_GRAPHICS "Build the renderer and the viewer, and so `render` and `view`" ON)
set(GRANARY_TOOLS "" CACHE PATH "The environment of env/tools.txt; tests and benchmarks are built when it is set")

if(GRANARY_RUNTIME_ONLY)
  add_subdirectory(src/runtime)
  return()
endif()

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)
include(cmake/Page.cmake)

set(layers base runtime asset formats cook client kinds platforms tasks sample)
if(GRANARY_GRAPHICS)
  list(APPEND layers gpu render pictures)
endif()
# The viewer needs Dear ImGui, whose Windows package only Visual C++ can link.
if(GRANARY_GRAPHICS AND NOT WIN32)
  list(APPEND layers viewer)
endif()
list(APPEND layers cli)
foreach(layer IN LISTS layers)
  add_subdirectory(src/${layer})
endforeach()

if(GRANARY_TOOLS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GRANARY_TOOLS AND NOT WIN32)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
endif()
