#pragma once

// From what an input holds to something that can be drawn.

#include "render/drawable.hpp"
#include "tasks/open.hpp"

namespace granary::pictures {

// The map that a figure stands on.
struct Setting {
  Path map;
  std::optional<vec3> at;  // In metres east, south and above the floor. By default, in the middle.
  float facing = 0;        // In degrees: 0 is south, and 90 east.
};

// How an input is to be shown, in a picture or in the window.
struct Appearance {
  kinds::Outfit outfit;
  kinds::OpenOptions options;
  std::string motion;  // A clip's name or file; empty for the input's default. Only actors play one.
  // Whether an actor with no `motion` stands idle, if it has a clip for that. By default, only one that numbers chose.
  std::optional<bool> idle;
  bool one_stride = false;  // A rider's loop need not end where it starts. See kinds::one_stride.
  render::Shot shot;
  std::optional<Setting> setting;  // Maps and textures ignore it.
  uint64_t seed = 0;               // Of the effects' random numbers.
};

struct Posed {
  std::unique_ptr<render::Drawable> drawable;
  render::Shot shot;  // The one asked for. Angles that it leaves open may be set to suit the content.
};

// Takes the content out of `opened`. An actor with nothing to draw is kNoTriangles. Any thread may call it.
Result<Posed> make_drawable(tasks::Opener& opener, kinds::Opened& opened, const Appearance& appearance,
                            Diagnostics& warnings);

// A texture on an unlit upright rectangle, whose longer side is a metre.
Actor picture_actor(const std::string& package, kinds::SharedTexture texture, kinds::AlphaRule alpha);
// The same for an input that opened as a texture. An item's icon blends by its alpha.
Actor picture_actor(const kinds::Opened& opened, kinds::SharedTexture texture, kinds::AlphaRule alpha);

// `shot`, with the angles that it leaves open looking straight at such a rectangle.
render::Shot facing_picture(render::Shot shot);

}  // namespace granary::pictures
