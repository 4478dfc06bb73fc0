include_guard()

# granary_link_included_layers(TARGET SOURCE): links the layers whose headers SOURCE includes, then reads the .cmake
# file beside SOURCE, if there is one, with ${target} set. So a new benchmark or fuzzer is one new file.
function(granary_link_included_layers target source)
  file(STRINGS "${source}" folders REGEX "^#include \"[a-z]+/")
  list(TRANSFORM folders REPLACE "^#include \"([a-z]+)/.*" "\\1")
  foreach(layer IN LISTS folders ITEMS base runtime)
    target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:granary_${layer}>)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")

  cmake_path(REPLACE_EXTENSION source .cmake)
  file(GLOB extras CONFIGURE_DEPENDS "${source}")
  if(extras)
    include("${extras}")
  endif()
endfunction()
