#pragma once

// Plays effects through the C API, as an engine would.

#include <algorithm>
#include <functional>

#include <glm/gtc/type_ptr.hpp>
#include <granary_runtime_effect.h>

#include "asset/math.hpp"
#include "base/memory_source.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/effect/compile.hpp"
#include "support/checks.hpp"

namespace granary::test {

// Looking north, so that its right is +X and its top +Z.
inline constexpr granary_effect_camera kLookingNorth{.right = {1, 0, 0}, .up = {0, 0, 1}, .forward = {0, 1, 0}};

struct Quad {
  vec3 centre;
  vec3 right;
  vec3 up;
  vec4 colour;
};

// What shows at one step.
struct Shown {
  std::shared_ptr<const Bytes> file;  // The draws point into it, and may outlive their player.
  uint32_t alive = 0;
  std::vector<granary_effect_draw> draws;
  std::vector<Quad> quads;

  // Every number, with the meshes' vertices in place of the pointers to them.
  std::vector<float> numbers() const {
    std::vector<float> all{static_cast<float>(alive)};
    const auto add = [&](const float* first, size_t count) { all.insert(all.end(), first, first + count); };
    for (const granary_effect_draw& draw : draws) {
      for (const uint32_t number : {draw.block, draw.texture, draw.quad_count})
        all.push_back(static_cast<float>(number));
      add(draw.matrix.m, 16);
      add(draw.colour, 4);
      if (draw.vertex_count > 0) add(draw.vertices->position, 3);
    }
    for (const Quad& quad : quads) all.append_range(std::bit_cast<std::array<float, 13>>(quad));
    return all;
  }

  bool is_finite() const {
    return std::ranges::all_of(numbers(), [](float number) { return std::isfinite(number); });
  }

  bool has_bits_of(const Shown& other) const {
    return std::ranges::equal(numbers(), other.numbers(), {}, std::bit_cast<uint32_t, float>,
                              std::bit_cast<uint32_t, float>);
  }
};

class EffectPlayer {
 public:
  explicit EffectPlayer(Bytes bytes, uint64_t seed = 0)
      : file_(must(cooked::open_file(std::move(bytes)))),
        effect_(granary_file_effect(&file_.view)),
        memory_(granary_effect_player_size(&effect_) + 1),
        quads_(effect_.max_quads),
        // The memory is misaligned on purpose.
        player_(granary_effect_player_init(&memory_[1], memory_.size() - 1, &effect_, seed)) {}

  const granary_effect& effect() const { return effect_; }
  void stop(uint32_t step) { granary_effect_stop(player_, step); }

  uint32_t seek(uint32_t step) {
    const auto place = [](void* user, uint32_t at, granary_matrix* placed) {
      *placed = std::bit_cast<granary_matrix>(static_cast<EffectPlayer*>(user)->matrix(at));
    };
    return granary_effect_seek(player_, step, place, this);
  }

  Shown at(uint32_t step) {
    Shown shown{.file = file_.bytes, .alive = seek(step), .draws = std::vector<granary_effect_draw>(effect_.max_draws)};
    shown.draws.resize(granary_effect_draws(player_, &kLookingNorth, quads_.data(), shown.draws.data()));
    for (const granary_effect_draw& draw : shown.draws) {
      for (uint32_t i = 0; i < draw.quad_count; ++i) {
        shown.quads.push_back(std::bit_cast<Quad>(quads_.at(draw.first_quad + i)));
      }
    }
    return shown;
  }

  std::function<mat4(uint32_t step)> matrix = [](uint32_t) { return mat4(1); };

 private:
  cooked::File file_;
  granary_effect effect_;
  Bytes memory_;
  std::vector<granary_effect_quad> quads_;
  granary_effect_player* player_;
};

}  // namespace granary::test
