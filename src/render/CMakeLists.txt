granary_layer(render USES asset runtime gpu)

# granary_embed_shaders(LAYER): for each shaders/NAME.wgsl of the calling folder, writes a header
# "<layer>/shaders/NAME.hpp" that holds its text. `terrain_layer.wgsl` becomes `kTerrainLayerShader`.
function(granary_embed_shaders layer)
  file(GLOB shaders CONFIGURE_DEPENDS shaders/*.wgsl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
  foreach(shader IN LISTS shaders)
    get_filename_component(name "${shader}" NAME_WE)
    string(REPLACE "_" ";" words ${name})
    set(constant k)
    foreach(word IN LISTS words)
      string(SUBSTRING ${word} 0 1 first)
      string(SUBSTRING ${word} 1 -1 rest)
      string(TOUPPER ${first} first)
      string(APPEND constant ${first}${rest})
    endforeach()
    file(READ "${shader}" text)
    file(CONFIGURE OUTPUT "include/${layer}/shaders/${name}.hpp" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace granary::@layer@ {
inline constexpr std::string_view @constant@Shader = R"wgsl(@text@)wgsl";
}
]])
  endforeach()
  target_include_directories(granary_${layer} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
endfunction()

granary_embed_shaders(render)
