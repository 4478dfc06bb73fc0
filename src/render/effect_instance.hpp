#pragma once

// Effects in a scene. Their matrices and ribbons are in Metin2's space, which kMetin2Basis takes to the scene's.

#include <functional>
#include <optional>

#include <granary_runtime_effect.h>

#include "asset/effect.hpp"
#include "render/scene.hpp"

namespace granary::render {

class Renderer;

// The latest time, in seconds, at which a series of pictures may start. Up to here, seeking is exact.
inline constexpr float kLatestEffectTime = 300;

// A software driver takes minutes over thousands of quads that each fill the picture. So an effect with more quads than
// the first number is thinned out, until they cover the picture no more often than the second.
inline constexpr size_t kQuadsAlwaysDrawn = 2000;
inline constexpr double kMaxLayers = 20;

// Times are the scene's, in seconds.
struct Playing {
  uint64_t seed = 0;
  float start = 0;            // May be below 0. Nothing shows before it.
  std::optional<float> stop;  // From then on nothing is emitted and no mesh shows.
  bool repeats = false;       // Whether it starts again when it has ended.
  bool fogged = false;        // Whether the scene's fog applies.
  // The effect's matrix at a time, which may be any from `start` to the present. It must always give the same for the
  // same time. With none, the effect stands at the origin.
  std::function<mat4(float time)> matrix;
};

// A seed for one of several things that share `seed`, such as the events of a clip.
uint64_t seed_for(uint64_t seed, uint64_t number);

// In seconds from its start to its end; nothing if it never ends.
std::optional<float> length_of(const Effect& effect);

// One playing of an effect. What it shows depends on the time alone, and is found fastest when that runs forward.
// It is made without the device, and takes its memory when it is first asked for a time at which it plays. Instances
// of one effect share its textures on the device. One thread at a time may use it.
class EffectInstance {
 public:
  EffectInstance(SharedEffect effect, Playing playing);
  EffectInstance(EffectInstance&&) noexcept;
  EffectInstance& operator=(EffectInstance&&) noexcept;
  ~EffectInstance();

  const Effect& effect() const;
  const granary_effect& view() const;
  // For each block, whether it is left out. May be short or empty.
  std::vector<bool>& hidden();

  uint32_t particles_at(float time);
  // The corners of all that can be seen at that time, in the scene's space. Only the camera's direction matters.
  std::vector<vec3> points_at(float time, const Camera& camera);
  // The area that faces the camera, in square metres, with overlaps, and less for what is faint.
  float area_at(float time, const Camera& camera);
  // add_to draws one quad in this many.
  uint32_t thinning_at(float time, const Camera& camera);

  // At the scene's time, over the effects and ribbons that were added before. Only Mode::Textured shows effects. Every
  // call must have the same renderer. The scene does not point into the instance.
  void add_to(Scene& scene, Renderer& renderer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A box, in the effect's own space, that holds it while it stands still: found by playing its first seconds.
Bounds bounds_of(const SharedEffect& effect);

struct RibbonVertex {
  vec3 position{0};
  vec4 colour{1};
};

struct RibbonStyle {
  granary_blend_factor source = GRANARY_FACTOR_SOURCE_ALPHA;
  granary_blend_factor target = GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA;  // GRANARY_FACTOR_ONE adds light.
  bool fogged = false;
};

// Untextured triangles, drawn as effects are. `strip` holds pairs of vertices, one from each edge of the ribbon.
void add_ribbon(Scene& scene, std::span<const RibbonVertex> strip, const RibbonStyle& style);

}  // namespace granary::render
