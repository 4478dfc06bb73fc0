#include "kinds/map/environment.hpp"

#include <fmt/format.h>

#include "kinds/game_folders.hpp"

namespace granary::kinds {
namespace {

constexpr int kWaterFrameCount = 30;

std::string water_frame_name(int number) { return fmt::format("{}water/{:02}.dds", kSpecialFolder, number); }

}  // namespace

std::vector<TextureSlot> find_water_frames(const FileSource& files) {
  std::vector<TextureSlot> frames;
  for (int number = 1; number <= kWaterFrameCount; ++number) {
    const std::string package = water_frame_name(number);
    if (files.contains(package)) frames.push_back({.path = "d:/" + package, .package = package});
  }
  return frames;
}

std::vector<TextureSlot*> sky_slots(Environment& environment) {
  std::vector<TextureSlot*> slots;
  for (TextureSlot& face : environment.sky_faces) {
    if (!face.path.empty()) slots.push_back(&face);
  }
  if (environment.clouds) slots.push_back(&environment.clouds->texture);
  return slots;
}

void cross_check_water_frames(CrossChecking& checking) {
  if (find_water_frames(checking.files).empty()) return;
  for (int number = 1; number <= kWaterFrameCount; ++number) {
    const std::string package = water_frame_name(number);
    if (checking.files.contains(package) || checking.files.is_locked(package)) continue;
    checking.findings.push_back(
        warning(kNeedEnvironmentTexture.code, "this one of the water's {} frames is missing", kWaterFrameCount)
            .in(package));
  }
}

}  // namespace granary::kinds
