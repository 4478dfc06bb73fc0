target_link_libraries(${suite} PRIVATE granary_sample)

# The window's tests talk to Xvfb.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  granary_import(xcb xcb/xcb.h xcb)
  target_link_libraries(${suite} PRIVATE xcb)
else()
  list(FILTER sources EXCLUDE REGEX "/(display|view_test)\\.cpp$")
  set_property(TARGET ${suite} PROPERTY SOURCES ${sources})
endif()
