#include <algorithm>

#include "formats/metin2/codes.hpp"
#include "formats/metin2/map_scripts.hpp"

namespace granary::metin2 {
namespace {

constexpr int64_t kMaxSkyBands = 64;  // In each half of the sky.
constexpr float kFarthestFog = 1e7f;

vec3 saturate(vec3 colour) { return glm::clamp(colour, 0.0f, 1.0f); }

vec3 colour_in(const ScriptBlock* block, std::string_view key, vec3 fallback) {
  return block != nullptr && block->find(key) != nullptr ? saturate(block->vector(key)) : fallback;
}

// Direct3D's lighting equation with the one material that a map has.
Environment::Light read_light(const ScriptBlock* light, const ScriptBlock* material) {
  if (light == nullptr) return {};
  if (light->integer("Enable", 1) == 0) return {.diffuse = vec3(0), .ambient = vec3(1)};
  return {.diffuse = colour_in(light, "Diffuse", vec3(1)) * colour_in(material, "Diffuse", vec3(1)),
          .ambient = saturate(colour_in(light, "Ambient", vec3(0)) * colour_in(material, "Ambient", vec3(1)) +
                              colour_in(material, "Emissive", vec3(0)))};
}

std::optional<Environment::Fog> read_fog(const ScriptBlock* fog) {
  if (fog == nullptr || fog->integer("Enable") == 0) return std::nullopt;
  const float start = std::clamp(fog->real("NearDistance"), -kFarthestFog, kFarthestFog);
  const float end = std::clamp(fog->real("FarDistance"), -kFarthestFog, kFarthestFog);
  if (end <= std::max(start, 0.0f)) return std::nullopt;
  return Environment::Fog{colour_in(fog, "Color", vec3(0.5f)), start, end};
}

// Each band is two rows: its top and its bottom. Each half of the sky is shared evenly between its bands.
std::vector<Environment::SkyStop> read_sky(const ScriptBlock* sky, Diagnostics& warnings) {
  const ScriptBlock* gradient = sky == nullptr ? nullptr : sky->block("Gradient");
  if (gradient == nullptr) return {};
  const int64_t upper = std::clamp<int64_t>(sky->integer("GradientLevelUpper"), 0, kMaxSkyBands);
  const int64_t lower = std::clamp<int64_t>(sky->integer("GradientLevelLower"), 0, kMaxSkyBands);
  const int64_t rows = std::ssize(gradient->lines);
  if (rows != 2 * (upper + lower)) {
    warnings.push_back(warning(kWrongCount, "the gradient has {} rows, and its {} bands take {}", rows, upper + lower,
                               2 * (upper + lower))
                           .at_line(gradient->line));
  }
  std::vector<Environment::SkyStop> stops;
  for (int64_t row = 0; row < std::min(rows, 2 * (upper + lower)); ++row) {
    const int64_t above_horizon = upper - (row + 1) / 2;  // In bands.
    const int64_t bands = row / 2 < upper ? upper : lower;
    stops.push_back(
        {static_cast<float>(above_horizon) / static_cast<float>(bands), saturate(gradient->lines[row].vector())});
  }
  return stops;
}

}  // namespace

Result<Environment> read_environment(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock script, parse_script(bytes, warnings));
  Environment environment{.fog = read_fog(script.block("Fog")), .sky = read_sky(script.block("SkyBox"), warnings)};
  const ScriptBlock* light = script.block("DirectionalLight");
  if (light == nullptr) {
    warnings.push_back(warning(kIncomplete, "it has no Group DirectionalLight"));
    return environment;
  }
  const glm::dvec3 direction = light->vector("Direction");
  if (glm::length(direction) > 0) environment.sun = glm::normalize(direction);
  environment.scenery = read_light(light->block("Background"), script.block("Material"));
  environment.characters = read_light(light->block("Character"), script.block("Material"));
  return environment;
}

}  // namespace granary::metin2
