#pragma once

// A map's water: its surface, and how that moves. granary_runtime_sky.h gives engines the same numbers.

#include <span>

#include "asset/world.hpp"

namespace granary {

inline constexpr uint32_t kWaterFrameMilliseconds = 70;
inline constexpr float kWaterRepeat = 800;  // The side of one frame.
inline constexpr float kWaterDepth = 400;   // In a sector's raw heights: the depth at which alpha would reach 1.
inline constexpr float kMostWaterAlpha = 0.8f;
inline constexpr float kTideFall = 15;
inline constexpr uint32_t kTideMilliseconds = 4200;

// The water that is above the ground, relative to the sector's north-west corner. It fades towards the shore by its
// vertex colours. It shows the first of `frames`, unlit; with none, a lit tint. Null if there is no water.
std::shared_ptr<const Model> water_model(const Sector& sector, std::span<const TextureSlot> frames = {});

// Which of that many frames shows at a time of 0 seconds or more.
size_t water_frame(float time, size_t frame_count);

// What to add to every level at that time: from 0 down to -kTideFall.
float tide(float time);

}  // namespace granary
