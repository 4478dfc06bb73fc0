target_link_libraries(${suite} PRIVATE granary_formats)

# The oracle is Mesa's OpenGL ES, which only Linux's tools have.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  granary_import(gles_egl EGL/egl.h EGL)
  granary_import(gles GLES3/gl3.h GLESv2)
  target_link_libraries(${suite} PRIVATE gles_egl gles)
else()
  list(FILTER sources EXCLUDE REGEX "mesa_test")
  set_property(TARGET ${suite} PROPERTY SOURCES ${sources})
endif()
