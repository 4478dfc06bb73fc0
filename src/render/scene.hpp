#pragma once

// All that one frame shows, as plain data in display space. It is cheap, and made anew for each frame.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "asset/motion.hpp"
#include "render/camera.hpp"
#include "render/style.hpp"

namespace granary::render {

class GpuModel;
struct DrawContext;
struct Shadow;
struct EffectLayer;

// Colours are gamma-encoded, here and below.
struct Light {
  vec3 towards{0, 1, 0};  // From a surface to the sun; unit length. The studio's key light comes from here too.
  vec3 diffuse{0.65f};    // These two are the game look's.
  vec3 ambient{0.5f};
};

// Grows evenly with the depth from the camera.
struct Fog {
  vec3 colour{0};
  float start = 0;
  float end = 1;
};

struct Instance {
  GpuModel* model = nullptr;
  mat4 transform = kMetin2Basis;  // From the model's file space to display space.
  // With none, the model is in its rest pose, is left out when out of sight, and shares its draws with other such
  // instances of the same model.
  std::optional<Pose> pose;
  std::vector<bool> hidden;  // For each triangle group, counted through all meshes. May be short or empty.
};

// Of constant width on the screen. With both ends at one place it is a dot.
struct Line {
  vec3 from{0};
  vec3 to{0};
  vec4 colour{1};
  float width = 1;  // In pixels.
};

// Models are drawn between these, each of which is one turn for whatever has programs of its own.
enum class Phase : uint8_t {
  BeforeOpaque,   // Terrain.
  BeforeBlended,  // What fills the gaps or lies on the ground: sky and shadows.
  Water,          // After the blended models.
  AfterBlended,
};

struct CustomDraw {
  Phase phase = Phase::BeforeOpaque;
  std::function<void(DrawContext&)> draw;
};

struct Scene {
  Camera camera;
  Style style;
  std::optional<Light> light;  // With none, the light is over the camera's left shoulder.
  std::optional<Fog> fog;
  float time = 0;  // In seconds. Sphere maps scroll with it.

  std::vector<Instance> instances;
  std::vector<CustomDraw> custom;
  std::shared_ptr<EffectLayer> effects;  // Drawn after all of those. Null until there are some.
  std::vector<Line> lines;               // Hidden by what is in front of them.
  std::vector<Line> overlay;             // Over everything.

  std::shared_ptr<const Shadow>
      shadow;  // Which all of `instances` cast. Of a scene and its guests, at most one has it.
  // Drawn into the same picture, phase by phase, each in a space and a light of its own: a figure that stands on a map.
  // Their cameras are this one, as their own spaces see it.
  std::vector<Scene> guests;
};

// The scene's light, or the one that stands in for it.
Light light_of(const Scene& scene);

}  // namespace granary::render
