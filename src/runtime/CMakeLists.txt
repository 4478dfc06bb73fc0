# This folder builds by itself, with nothing but a C++17 compiler.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(granary_runtime STATIC ${sources})
add_library(granary::runtime ALIAS granary_runtime)
set_target_properties(granary_runtime PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON
                                                 POSITION_INDEPENDENT_CODE ON EXPORT_NAME runtime)
target_include_directories(granary_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                  $<INSTALL_INTERFACE:include>)
if(NOT MSVC)
  target_compile_options(granary_runtime PRIVATE -fno-exceptions -fno-rtti -fno-math-errno -ffp-contract=off)
  target_link_libraries(granary_runtime INTERFACE $<$<PLATFORM_ID:Linux,Android>:m>)
endif()
set_property(GLOBAL PROPERTY GRANARY_ALLOWED_runtime runtime)

if(NOT granary_is_embedded)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(granaryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(TARGETS granary_runtime EXPORT granary ARCHIVE DESTINATION lib)
  install(DIRECTORY include/ DESTINATION include)
  install(EXPORT granary NAMESPACE granary:: FILE granaryConfig.cmake DESTINATION lib/cmake/granary)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/granaryConfigVersion.cmake" DESTINATION lib/cmake/granary)
endif()
