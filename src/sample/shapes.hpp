#pragma once

// Modelling with functions, in Metin2's space: centimetres, Z up, facing -Y.

#include <functional>
#include <string_view>
#include <vector>

#include "asset/model.hpp"
#include "sample/paint.hpp"

namespace granary::sample {

// A surface over the unit square. Seen from outside, u runs to the right and v downwards, as in a texture. Round
// shapes start at their back, so that u is 0.5 at the front.
using Shape = std::function<vec3(vec2)>;

// A level, elliptical cross-section.
struct Ring {
  float z = 0;
  float half_width = 0;
  float half_depth = half_width;
  float y = 0;
};

struct Knot {
  vec3 centre{0};
  float radius = 0;
};

// A smooth surface around the Z axis through the rings, from the top down. They are evenly spaced in v.
Shape lathe(std::vector<Ring> rings);
// A smooth hose through the knots, with round ends. It must never run along `back`.
Shape tube(std::vector<Knot> knots, vec3 back = {0, 1, 0});
Shape ellipsoid(vec3 centre, vec3 radii);
// Around the Z axis. `section` is half the thickness outwards and upwards; `squareness` goes from 0 to near 1.
Shape torus(vec2 radii, vec2 section, float squareness = 0);
Shape quad(vec3 top_left, vec3 rightwards, vec3 downwards);

// `matrix` must not mirror.
Shape placed(const mat4& matrix, Shape shape);
// Moves the origin to `origin`, and turns +Z the shortest way to `up`.
mat4 frame(vec3 origin, vec3 up = {0, 0, 1});
mat4 turn(float degrees, vec3 axis);

// The bones that move a point, by name: at most four, with weights that sum to 1.
using Weights = std::vector<std::pair<std::string_view, float>>;
using Skin = std::function<Weights(vec3)>;

Skin rigid(std::string_view bone);
// Each bone holds the points level with its own, measured along the line from the first to the last; in between,
// two bones blend.
Skin chain(std::vector<std::pair<std::string_view, vec3>> stops);

// Gathers shapes into a mesh. One that has a single bone, or none, comes out rigid.
class MeshBuilder {
 public:
  // `detail` scales every grid.
  explicit MeshBuilder(std::string name, float detail = 1) : mesh_{.name = std::move(name)}, detail_(detail) {}

  // These hold for the shapes added after them.
  void use_material(uint32_t material) { material_ = material; }
  void use_skin(Skin skin) { skin_ = std::move(skin); }

  // `grid` counts quads along u and v.
  void add(const Shape& shape, glm::ivec2 grid, const Patch& patch = {});

  Mesh finish();

 private:
  Influences influences_at(vec3 point);

  Mesh mesh_;
  float detail_;
  uint32_t material_ = 0;
  Skin skin_;
};

// "ymir work/pc/x.dds" as an artist's machine spells it: "D:\Ymir Work\pc\x.dds".
std::string artist_path(std::string_view package);

// Adds a material and its texture, which is a package name, and gives the material's number.
uint32_t add_material(Model& model, std::string_view name, std::string_view texture);

// A Granny file that holds the model alone.
Bytes model_file(const Model& model);

}  // namespace granary::sample
