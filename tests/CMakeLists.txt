# Each folder of tests is one suite: tests/formats/granny/ becomes build/tests/formats_granny_test, which
# `./dev test formats_granny` builds and runs. It links the layer that its top folder is named after. A suite.cmake
# in the folder adds whatever else `${suite}` needs.

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)

# Tests spend their time in the product, which is optimised. Their own code compiles three times as fast like this.
set(CMAKE_CXX_FLAGS_RELEASE "")
set(CMAKE_CXX_FLAGS_THREADS "")
list(APPEND CMAKE_BUILD_RPATH "${GRANARY_TOOLS}/lib")

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(granary_test_support STATIC ${support})
target_include_directories(granary_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(granary_test_support PUBLIC granary_asset GTest::gmock rapidcheck nlohmann_json::nlohmann_json)
# Named relatively, so that ccache can share the precompiled header between checkouts.
target_precompile_headers(granary_test_support PRIVATE <support/library_headers.hpp>)

add_custom_target(tests)
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REGEX REPLACE "/.*" "" layer ${folder})
  if(NOT GRANARY_GRAPHICS AND folder MATCHES "^(render|pictures|viewer|cli/drawing|cli/package)")
    continue()
  endif()
  string(REPLACE "/" "_" suite ${folder}_test)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${suite} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${suite} PRIVATE granary_test_support $<TARGET_NAME_IF_EXISTS:granary_${layer}>)
  target_precompile_headers(${suite} REUSE_FROM granary_test_support)
  if(layer MATCHES "^(cli|kinds)$")
    add_dependencies(${suite} granary)
  endif()
  if(layer STREQUAL "kinds") # Kinds are tested through the tasks, on the sample.
    target_link_libraries(${suite} PRIVATE granary_tasks granary_sample)
  endif()
  add_dependencies(tests ${suite})
  add_test(NAME ${suite} COMMAND ${suite} --gtest_brief=1)
  file(GLOB extras CONFIGURE_DEPENDS ${folder}/suite.cmake)
  if(extras)
    include(${extras})
  endif()
endforeach()
