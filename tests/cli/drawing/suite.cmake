target_link_libraries(${suite} PRIVATE granary_sample)

# These tests talk to Xvfb, Weston, the Vulkan loader and /proc.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  granary_import(xcb xcb/xcb.h xcb)
  target_link_libraries(${suite} PRIVATE xcb)
  add_library(faulty_driver MODULE EXCLUDE_FROM_ALL ${folder}/faulty_driver/driver.cpp)
  target_link_libraries(faulty_driver PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(${suite} faulty_driver)
else()
  list(FILTER sources EXCLUDE REGEX "/(display|(view|wayland|faults|memory)_test)\\.cpp$")
  set_property(TARGET ${suite} PROPERTY SOURCES ${sources})
endif()
