#pragma once

// How a scene is drawn, as the user chooses it.

#include <array>
#include <string_view>

#include "asset/math.hpp"

namespace granary::render {

enum class Look : uint8_t {
  Studio,  // Linear arithmetic; a hemisphere and three lights, for each pixel and on both sides.
  Game,    // Gamma-space arithmetic; one light and ambient, for each vertex, as Direct3D's fixed pipeline has it.
};

enum class Mode : uint8_t { Textured, White, Normals, Wireframe, Groups };

// Whether back faces are left out.
enum class Culling : uint8_t { ByMaterial, On, Off };

// As the command line and the viewer spell them, in the enumerations' order.
inline constexpr std::array<std::string_view, 2> kLookNames{"studio", "game"};
inline constexpr std::array<std::string_view, 5> kModeNames{"textured", "white", "normals", "wireframe", "groups"};
inline constexpr std::array<std::string_view, 3> kCullingNames{"material", "on", "off"};

struct Style {
  Look look = Look::Studio;
  Mode mode = Mode::Textured;
  Culling culling = Culling::ByMaterial;
  bool skeleton = false;   // Drawn over everything.
  bool collision = false;  // The shapes and floors of buildings and trees, if they were loaded.
  bool lit = true;         // Otherwise surfaces show their own colour.
  bool anisotropy = true;
  bool floor_shadow = false;                   // A figure that stands on no map casts a shadow on an unseen floor.
  vec4 background{0.196f, 0.208f, 0.235f, 1};  // sRGB. Alpha is 1, or 0 for none.

  bool operator==(const Style&) const = default;
};

}  // namespace granary::render
