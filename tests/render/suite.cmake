target_link_libraries(${suite} PRIVATE granary_pictures granary_sample)

# The oracle is Mesa's OpenGL, which only Linux's tools have.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(gl_api GL)
  include(support/egl.cmake)
else()
  list(FILTER sources EXCLUDE REGEX "oracle[^/]*$")
  set_property(TARGET ${suite} PROPERTY SOURCES ${sources})
endif()
