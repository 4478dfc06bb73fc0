# liblzo is GPL, so it is only ever the rival here.
if(NOT TARGET lzo)
  granary_import(lzo lzo/lzo1x.h lzo2)
endif()
target_link_libraries(${target} PRIVATE lzo)
