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

# fmt's header holds the whole library. It is compiled once, where FMT_HEADER_ONLY would do so in every file.
file(CONFIGURE OUTPUT fmt.cpp CONTENT [[
#include <fmt/format-inl.h>
template auto fmt::detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
]])
add_library(granary_fmt STATIC "${CMAKE_BINARY_DIR}/fmt.cpp")
add_library(fmt::fmt ALIAS granary_fmt)
