#pragma once

#include "render/renderer.hpp"

namespace granary::test {

// The scene's instances in the game look, drawn by Mesa's fixed-function OpenGL: its lighting, fog, texture
// combiners, reflection vectors and alpha test, on vertices skinned by the processor and textures decoded by it.
// Alpha is the last stage's, even on opaque surfaces. Blended groups come last, but are not sorted.
Image oracle_picture(const render::Scene& scene, gpu::Size size);

}  // namespace granary::test
