// Playing particles through the runtime, beside drawing them on the software driver. Playing is one step and its list
// of quads. Drawing is all that the renderer then does for a picture of 800 by 800, of quads about 8 pixels wide.

#include <fmt/format.h>

#include "base/memory_source.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/effect/compile.hpp"
#include "render/effect_drawable.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

constexpr uint32_t kFullStep = 200;  // By then as many particles die as are born.
constexpr uint32_t kSteps = 20;

std::string constants(std::initializer_list<std::pair<std::string_view, double>> curves) {
  std::string text;
  for (const auto& [name, value] : curves) text += fmt::format("List TimeEvent{}\n{{\n0 {}\n}}\n", name, value);
  return text;
}

// A fountain with every force and a spin. Its particles live for two seconds.
SharedEffect fountain(uint32_t particles) {
  const std::string source = constants({{"EmissionCountPerSecond", particles / 1.9},
                                        {"LifeTime", 2},
                                        {"SizeX", 4},
                                        {"SizeY", 4},
                                        {"EmittingVelocity", 2},
                                        {"EmittingAngularVelocity", 1}});
  const std::string look = constants(
      {{"Gravity", 100}, {"AirResistance", 0.01}, {"ScaleX", 1}, {"ScaleY", 1}, {"ColorRed", 1}, {"Alpha", 0.5}});
  MemorySource files;
  files.put("dot.tga", "");
  files.put("a.mse", fmt::format("Group Particle\n{{\nGroup EmitterProperty\n{{\nMaxEmissionCount {}\nCycleLength 1\n"
                                 "CycleLoopEnable 1\nEmitterShape 3\nEmittingRadius 50\nEmitterAdvancedType 1\n"
                                 "EmittingDirection 0.1 0.1 0.1\n{}}}\nGroup ParticleProperty\n{{\nRotationType 4\n"
                                 "RotationSpeed 90\nList TextureFiles\n{{\ndot.tga\n}}\n{}}}\n}}\n",
                                 particles, source, look));
  Diagnostics warnings;
  const Image white{.width = 32, .height = 32, .data = Bytes(size_t{32} * 32 * 4, 255)};
  return std::make_shared<const Effect>(
      Effect{.cooked = must(kinds::compile_effect(files, "a.mse", warnings)),
             .textures = {std::make_shared<const Texture>(Texture{.levels = {white}})}});
}

class Player {
 public:
  explicit Player(uint32_t particles)
      : particles_(particles),
        file_(must(cooked::open_file(fountain(particles)->cooked))),
        effect_(granary_file_effect(&file_.view)),
        memory_(granary_effect_player_size(&effect_)),
        player_(granary_effect_player_init(memory_.data(), memory_.size(), &effect_, 0)),
        quads_(effect_.max_quads) {
    granary_effect_seek(player_, step_, nullptr, nullptr);
  }

  void play() {
    const granary_effect_camera camera{.right = {1, 0, 0}, .up = {0, 0, 1}, .forward = {0, 1, 0}};
    for (uint32_t i = 0; i < kSteps; ++i) {
      granary_effect_draw draw{};
      granary_effect_seek(player_, ++step_, nullptr, nullptr);
      granary_effect_draws(player_, &camera, quads_.data(), &draw);
      if (draw.quad_count < particles_ - particles_ / 100) abandon("the fountain is not full");
    }
  }

 private:
  uint32_t particles_;
  cooked::File file_;
  granary_effect effect_;
  Bytes memory_;
  granary_effect_player* player_;
  std::vector<granary_effect_quad> quads_;
  uint32_t step_ = kFullStep;
};

}  // namespace
}  // namespace granary::bench

int main() {
  using namespace granary;
  using namespace granary::bench;
  const auto device = must(gpu::Device::open({.software = true}));
  render::Renderer renderer(*device);
  render::EffectDrawable drawable(fountain(10'000), 0);
  const std::array moment{render::Moment{.time = static_cast<float>(kFullStep) / GRANARY_EFFECT_STEPS_PER_SECOND}};
  render::Scene scene{.camera = drawable.cameras({}, moment, 1).front(), .time = moment[0].time};
  const render::Scene empty = scene;
  drawable.add_to(scene, renderer);
  must(renderer.picture(scene, {800, 800}));
  if (renderer.statistics().triangles != 2ULL * drawable.instance().particles_at(scene.time))
    abandon("not every particle is drawn");

  Player some(10'000);
  Player many(100'000);
  const std::vector<double> seconds =
      race({[&] { some.play(); }, [&] { many.play(); }, [&] { must(renderer.picture(scene, {800, 800})); },
            [&] { must(renderer.picture(empty, {800, 800})); }},
           7);
  const double playing = 1000 * seconds[0] / kSteps;
  report({"Playing 10,000 particles", playing, "drawing them, less an empty picture", 1000 * (seconds[2] - seconds[3]),
          "ms", at_most(0.1)});
  report({"Playing 100,000 particles", 1000 * seconds[1] / kSteps, "10,000", playing, "ms", at_most(12)});
}
