# The tests look at the site's pictures too.
if(NOT GRANARY_GRAPHICS)
  set_property(TEST ${suite} PROPERTY DISABLED ON)
endif()
