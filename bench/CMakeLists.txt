# bench/NAME_bench.cpp becomes build/bench/NAME_bench, which `./dev bench NAME` builds and runs.

if(NOT GRANARY_GRAPHICS)
  return()
endif()
include("${PROJECT_SOURCE_DIR}/cmake/Programs.cmake")
list(APPEND CMAKE_BUILD_RPATH "${GRANARY_TOOLS}/lib")

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(granary_bench_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(granary_bench_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(granary_bench_support PUBLIC granary_base ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM target)
  add_executable(${target} EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${target} PRIVATE granary_bench_support)
  granary_link_included_layers(${target} "${source}")
endforeach()
