# For a suite.cmake: liblzo is GPL, so it is only ever a test's oracle.
if(NOT TARGET lzo AND WIN32)
  granary_import(lzo lzo/lzo1x.h lzo2_dllimport) # Its lzo2 is a static library, for Visual C++.
elseif(NOT TARGET lzo)
  granary_import(lzo lzo/lzo1x.h lzo2)
endif()
target_link_libraries(${suite} PRIVATE lzo)
