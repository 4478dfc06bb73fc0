# Compiler settings, and where libraries are looked for.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A system copy of a library must never stand in for the pinned one.
if(DEFINED ENV{CONDA_PREFIX})
  file(TO_CMAKE_PATH "$ENV{CONDA_PREFIX}" GRANARY_ENVIRONMENT)
  list(PREPEND CMAKE_PREFIX_PATH "${GRANARY_ENVIRONMENT}" "${GRANARY_ENVIRONMENT}/Library")
  set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
  set(CMAKE_BUILD_RPATH "${GRANARY_ENVIRONMENT}/lib")
  # The compiler searches this folder by itself. Told so, CMake warns that the tools' copies could hide it.
  list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES "${GRANARY_ENVIRONMENT}/lib")
  if(NOT WIN32)
    include_directories(SYSTEM "${GRANARY_ENVIRONMENT}/include")
  endif()
endif()
list(APPEND CMAKE_PREFIX_PATH ${GRANARY_TOOLS})

# Assertions stay on in release builds. Multiply-adds are never fused, so that every processor cooks the same bytes.
if(MSVC)
  set(CMAKE_CXX_FLAGS_RELEASE "/O2")
  add_compile_options(/W3 /utf-8 /Zc:preprocessor /fp:precise)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -pipe)
endif()
add_compile_definitions(FMT_SHARED GLM_FORCE_DEPTH_ZERO_TO_ONE)
