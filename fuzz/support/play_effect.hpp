#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <granary_runtime_effect.h>

#include "support/fuzz.hpp"

namespace granary::fuzz {

// Plays a file of GRANARY_KIND_EFFECT in memory of just the size that it asks for, and reads all that it gives.
inline void play_effect(const granary_file& file) {
  const granary_effect effect = granary_file_effect(&file);
  for (uint32_t i = 0; i < effect.block_count; ++i) to_bytes(granary_effect_get_block(&effect, i).name);
  Bytes memory(granary_effect_player_size(&effect));
  granary_effect_player* player = granary_effect_player_init(memory.data(), memory.size(), &effect, 1);
  std::vector<granary_effect_quad> quads(effect.max_quads);
  std::vector<granary_effect_draw> draws(effect.max_draws);
  const granary_effect_camera camera{.right = {1, 0, 0}, .up = {0, 0, 1}, .forward = {0, 1, 0}};
  const auto is_finite = [](float number) { return std::isfinite(number); };

  for (const uint32_t step : {0u, 1u, 40u, 200u, 7u}) {
    require(granary_effect_seek(player, step, nullptr, nullptr) <= GRANARY_EFFECT_MAX_PARTICLES);
    const uint32_t count = granary_effect_draws(player, &camera, quads.data(), draws.data());
    require(count == 0 || step < effect.end_step);
    for (const granary_effect_draw& draw : std::span(draws).first(count)) {
      to_bytes(granary_effect_get_texture(&effect, draw.texture).package);
      require(std::ranges::all_of(draw.matrix.m, is_finite));
      for (uint32_t i = 0; i < draw.index_count; ++i) require(is_finite(draw.vertices[draw.indices[i]].uv[1]));
      for (const granary_effect_quad& quad : std::span(quads).subspan(draw.first_quad, draw.quad_count)) {
        require(std::ranges::all_of(std::bit_cast<std::array<float, 13>>(quad), is_finite));
      }
    }
  }
}

}  // namespace granary::fuzz
