#include "asset/water.hpp"

#include <cmath>
#include <numbers>

#include "asset/portable_math.hpp"
#include "asset/terrain.hpp"

namespace granary {
namespace {

vec4 tint_at(float depth) {
  constexpr vec3 kShallow{0.40f, 0.56f, 0.56f};
  constexpr vec3 kDeep{0.25f, 0.41f, 0.47f};
  constexpr float kMurkyAt = 250;
  const float murk = glm::clamp(depth / kMurkyAt, 0.0f, 1.0f);
  return {glm::mix(kShallow, kDeep, murk), glm::mix(0.3f, 0.86f, murk)};
}

vec4 white_at(float raw_depth) { return {1, 1, 1, glm::clamp(raw_depth / kWaterDepth, 0.0f, kMostWaterAlpha)}; }

Mesh water_mesh(const Sector& sector, bool is_textured) {
  struct Made {
    uint8_t level = kDry;
    uint32_t index = 0;
  };
  std::vector<Made> made(size_t{kVertexSide} * kVertexSide);
  Mesh mesh{.name = "water"};
  for (int cell = 0; cell < std::ssize(sector.water); ++cell) {
    const uint8_t level = sector.water[cell];
    if (level == kDry) continue;
    const float surface = sector.water_levels[level];
    const auto corner_at = [&](int corner) {
      return glm::ivec2(cell % kSectorCells + corner % 2, cell / kSectorCells + corner / 2);
    };
    vec4 depths;
    for (int i = 0; i < 4; ++i) depths[i] = surface - vertex_height(sector, corner_at(i).x, corner_at(i).y);
    if (glm::all(glm::lessThanEqual(depths, vec4(0)))) continue;

    std::array<uint32_t, 4> corners{};
    for (int i = 0; i < 4; ++i) {
      const glm::ivec2 at = corner_at(i);
      Made& vertex = made[at.y * kVertexSide + at.x];
      if (vertex.level != level) {
        vertex = {level, static_cast<uint32_t>(mesh.positions.size())};
        mesh.positions.push_back(vertex_position(at.x, at.y, surface));
        mesh.colours.push_back(is_textured ? white_at(depths[i] / sector.height_scale) : tint_at(depths[i]));
        if (is_textured) mesh.uv0.push_back(vec2(at) * kCellSize / kWaterRepeat);
      }
      corners[i] = vertex.index;
    }
    add_cell(mesh.indices, corners);
  }
  mesh.normals.assign(mesh.positions.size(), {0, 0, 1});
  mesh.groups = {{.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
  return mesh;
}

// Rounded, since no float is exactly 2.1.
int64_t milliseconds(float time) { return std::llround(double{time} * 1000); }

}  // namespace

std::shared_ptr<const Model> water_model(const Sector& sector, std::span<const TextureSlot> frames) {
  Model model{.name = "water", .materials = {{.name = "water", .alpha = AlphaMode::Blend, .two_sided = true}}};
  model.meshes.push_back(water_mesh(sector, !frames.empty()));
  if (model.meshes[0].indices.empty()) return nullptr;
  if (!frames.empty()) {
    model.textures = {frames.front()};
    model.materials[0].stages = {{.texture = 0, .colour = {.op = StageOp::SelectArg1}}};
  }
  return std::make_shared<const Model>(std::move(model));
}

size_t water_frame(float time, size_t frame_count) {
  return static_cast<size_t>(milliseconds(time) / kWaterFrameMilliseconds) % frame_count;
}

float tide(float time) {
  const double turn = static_cast<double>(milliseconds(time) % kTideMilliseconds) / kTideMilliseconds;
  return kTideFall / 2 * static_cast<float>(portable::cos(2 * std::numbers::pi * turn) - 1);
}

}  // namespace granary
