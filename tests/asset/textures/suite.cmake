target_link_libraries(${suite} PRIVATE granary_formats)

# The oracle is Mesa's OpenGL ES, which only Linux's tools have.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(gl_api GLESv2)
  include(support/egl.cmake)
else()
  list(FILTER sources EXCLUDE REGEX "mesa_test")
  set_property(TARGET ${suite} PROPERTY SOURCES ${sources})
endif()
