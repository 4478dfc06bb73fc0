# Uses an unpacked Granary package:  cmake -B build -DCMAKE_PREFIX_PATH=<package folder>
# or builds the runtime from source: cmake -B build -DGRANARY_GIT=<address of the repository>
cmake_minimum_required(VERSION 3.20)
project(walk LANGUAGES C CXX)

if(GRANARY_GIT)
  set(GRANARY_TAG main CACHE STRING "The commit or branch to fetch")
  include(FetchContent)
  FetchContent_Declare(granary GIT_REPOSITORY "${GRANARY_GIT}" GIT_TAG "${GRANARY_TAG}")
  FetchContent_MakeAvailable(granary)
elseif(NOT TARGET granary::runtime)
  find_package(granary REQUIRED)
endif()

add_executable(walk walk.c figure.c files.c picture.c)
set_target_properties(walk PROPERTIES C_STANDARD 99)
target_link_libraries(walk PRIVATE granary::runtime)
