# Compiler settings, and where libraries are looked for.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A system copy of a library must never stand in for the pinned one.
if(WIN32)
  include(cmake/WindowsLibraries.cmake)
elseif(DEFINED ENV{CONDA_PREFIX})
  set(GRANARY_ENVIRONMENT "$ENV{CONDA_PREFIX}")
  list(PREPEND CMAKE_PREFIX_PATH "${GRANARY_ENVIRONMENT}")
  set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
  set(CMAKE_BUILD_RPATH "${GRANARY_ENVIRONMENT}/lib")
  # The compiler searches this folder by itself. Told so, CMake warns that the tools' copies could hide it.
  list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES "${GRANARY_ENVIRONMENT}/lib")
  include_directories(SYSTEM "${GRANARY_ENVIRONMENT}/include")
  add_compile_definitions(FMT_SHARED)
endif()
list(APPEND CMAKE_PREFIX_PATH ${GRANARY_TOOLS})

# Assertions stay on in release builds. Multiply-adds are never fused, so that every processor cooks the same bytes.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -pipe)
# GCC takes the sources of a unity build for headers, which should have no anonymous namespace.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
add_compile_definitions(GLM_FORCE_DEPTH_ZERO_TO_ONE)
