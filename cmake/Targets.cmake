# How the folders of src/, tests/ and bench/ become targets. Sources are found by globbing, so adding a file needs
# no edit here.

find_package(fmt REQUIRED)
find_package(glm REQUIRED)

# Everything that must be generated before clang-tidy can read the sources.
add_custom_target(generated)

# granary_import(TARGET HEADER LIBRARY): a library that comes with no CMake config.
function(granary_import target header library)
  find_path(${target}_INCLUDE ${header} REQUIRED)
  find_library(${target}_LIBRARY NAMES ${library} lib${library} REQUIRED)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE "${${target}_INCLUDE}")
  target_link_libraries(${target} INTERFACE "${${target}_LIBRARY}")
endfunction()

# granary_join_folders(TARGET): with GRANARY_UNITY, the sources of each folder are compiled as one file. Their
# headers and templates are then worked through once, which more than halves a whole build.
function(granary_join_folders target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${name}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GRANARY_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# granary_layer(NAME [USES layers...] [LINKS libraries...] [EXCLUDE regex] [FORBIDS regex]): the static library
# granary_NAME, from every .cpp below the calling folder. It may include only the layers that it uses, and those that
# they use. No line of it may match FORBIDS.
function(granary_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE;FORBIDS" "USES;LINKS")
  set(target granary_${name})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cpp *.hpp)
  if(arg_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()

  set(allowed ${name})
  foreach(used IN LISTS arg_USES)
    get_property(inherited GLOBAL PROPERTY GRANARY_ALLOWED_${used})
    list(APPEND allowed ${used} ${inherited})
  endforeach()
  set_property(GLOBAL PROPERTY GRANARY_ALLOWED_${name} ${allowed})
  add_custom_command(OUTPUT includes.checked
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DALLOWED=${allowed}"
            "-DFORBIDDEN=${arg_FORBIDS}" "-DEXCLUDED=${arg_EXCLUDE}"
            -P "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch includes.checked
    DEPENDS ${files} COMMENT "Checking the includes of ${name}/" VERBATIM)

  add_library(${target} STATIC ${files} includes.checked)
  granary_join_folders(${target})
  list(TRANSFORM arg_USES PREPEND granary_)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PUBLIC ${arg_USES} fmt::fmt glm::glm-header-only PRIVATE ${arg_LINKS})
  if(name STREQUAL "base")
    # Named relatively, so that ccache can share it between checkouts.
    target_precompile_headers(${target} PRIVATE <base/precompiled.hpp>)
  else()
    target_precompile_headers(${target} REUSE_FROM granary_base)
  endif()
endfunction()

# granary_write_list(LAYER WORD PATTERN): writes the header "<word>_list.hpp" for that layer. Its macro
# GRANARY_<WORD>S(WORD) calls WORD(name) for each folder of the layer that has a file like PATTERN.
function(granary_write_list layer word pattern)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${pattern})
  list(TRANSFORM names REPLACE "(.*)/.*" "${word}(\\1)")
  list(JOIN names " " names)
  string(TOLOWER ${word} file)
  file(CONFIGURE OUTPUT ${file}_list.hpp CONTENT "#define GRANARY_${word}S(${word}) ${names}\n")
  target_include_directories(granary_${layer} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
