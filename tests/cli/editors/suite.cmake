target_sources(${suite} PRIVATE cli/export/readers.cpp)
target_link_libraries(${suite} PRIVATE granary_tasks granary_sample)

# It compares with `granary render`.
if(NOT GRANARY_GRAPHICS)
  set_property(SOURCE cli/editors/blender_colour_test.cpp PROPERTY HEADER_FILE_ONLY ON)
endif()
