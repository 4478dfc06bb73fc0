# Where the Windows build finds its libraries: compiled ones in the environment of env/windows-libraries.txt, and those
# that are headers alone in that of env/build.txt.

if(NOT CMAKE_CROSSCOMPILING OR NOT DEFINED ENV{GRANARY_WINDOWS_LIBRARIES})
  message(FATAL_ERROR "The Windows program is built on Linux, by `./dev package --target windows`")
endif()

# Only these of the Linux environment's headers are in sight, so that none of its others stands in for Windows' own.
set(borrowed "${CMAKE_BINARY_DIR}/borrowed")
file(MAKE_DIRECTORY "${borrowed}/include")
foreach(name CLI fmt glm httplib.h nlohmann toml++ webgpu.h wgpu.h xxhash.h)
  file(CREATE_LINK "$ENV{CONDA_PREFIX}/include/${name}" "${borrowed}/include/${name}" SYMBOLIC)
endforeach()
include_directories(SYSTEM "$ENV{GRANARY_WINDOWS_LIBRARIES}/Library/include" "${borrowed}/include")
set(CMAKE_FIND_ROOT_PATH "$ENV{GRANARY_WINDOWS_LIBRARIES}/Library" "${borrowed}")
set(CMAKE_PREFIX_PATH /)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# Their CMake packages describe Linux builds, so these stand in for them.
foreach(target CLI11::CLI11 glm::glm-header-only nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
endforeach()
foreach(package cli11 fmt glm nlohmann_json tomlplusplus)
  file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake" "")
endforeach()

include(cmake/CompiledFmt.cmake)
add_library(fmt::fmt ALIAS granary_fmt)
