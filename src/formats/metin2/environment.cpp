#include <algorithm>

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/map_scripts.hpp"

namespace granary::metin2 {
namespace {

constexpr int64_t kMaxSkyBands = 64;  // In each half of the sky.
constexpr float kFarthest = 1e7f;
constexpr float kFlattestSky = 0.01f;
constexpr float kMostRepeats = 1000;  // Of the clouds' texture: across the sky, and in a second.
constexpr vec3 kDefaultFogColour{0.5f};

// In the order of SkyFace.
constexpr std::array<std::string_view, kSkyFaceCount> kFaceKeys{"FrontFaceFileName", "BackFaceFileName",
                                                                "LeftFaceFileName",  "RightFaceFileName",
                                                                "TopFaceFileName",   "BottomFaceFileName"};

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
  const float start = std::clamp(fog->real("NearDistance"), -kFarthest, kFarthest);
  const float end = std::clamp(fog->real("FarDistance"), -kFarthest, kFarthest);
  if (end <= std::max(start, 0.0f)) return std::nullopt;
  return Environment::Fog{colour_in(fog, "Color", kDefaultFogColour), start, end};
}

// Each band is two rows: its top and its bottom. Each half of the sky is shared evenly between its bands. A list of the
// wrong length gives nothing, as in the game.
std::vector<Environment::SkyStop> read_gradient(const ScriptBlock& sky, Diagnostics& warnings) {
  const ScriptBlock* gradient = sky.block("Gradient");
  if (gradient == nullptr) return {};
  const int64_t upper = std::clamp<int64_t>(sky.integer("GradientLevelUpper"), 0, kMaxSkyBands);
  const int64_t lower = std::clamp<int64_t>(sky.integer("GradientLevelLower"), 0, kMaxSkyBands);
  const int64_t rows = std::ssize(gradient->lines);
  if (rows != 2 * (upper + lower)) {
    Diagnostic problem = warning(kWrongCount, "the gradient has {} rows, and its {} bands take {}", rows, upper + lower,
                                 2 * (upper + lower));
    problem.remedy = "Give it two rows for each band, or correct GradientLevelUpper and GradientLevelLower.";
    warnings.push_back(std::move(problem).at_line(gradient->line));
    return {};
  }
  std::vector<Environment::SkyStop> stops;
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t above_horizon = upper - (row + 1) / 2;  // In bands.
    const int64_t bands = row / 2 < upper ? upper : lower;
    stops.push_back(
        {static_cast<float>(above_horizon) / static_cast<float>(bands), saturate(gradient->lines[row].vector())});
  }
  return stops;
}

// The fog's colour goes wherever the bands do not.
void fill_gaps(std::vector<Environment::SkyStop>& stops, vec3 colour) {
  if (stops.empty() || stops.front().height < 1) {
    stops.insert(stops.begin(), {{.height = 1, .colour = colour}, {.height = 0, .colour = colour}});
  }
  if (stops.back().height > -1) {
    stops.insert(stops.end(), {{.height = 0, .colour = colour}, {.height = -1, .colour = colour}});
  }
}

vec3 read_proportions(const ScriptBlock& sky) {
  const vec3 scale = sky.vector("Scale");
  if (glm::any(glm::lessThanEqual(scale, vec3(0)))) return vec3(1);
  return glm::max(scale / std::max({scale.x, scale.y, scale.z}), kFlattestSky);
}

TextureSlot texture_in(const ScriptBlock& sky, std::string_view key) {
  return {.path = std::string(trim(sky.text(key)))};
}

std::optional<Environment::Clouds> read_clouds(const ScriptBlock& sky) {
  const auto pair = [&](std::string_view key, float most) { return glm::clamp(vec2(sky.vector(key)), -most, most); };
  Environment::Clouds clouds{.texture = texture_in(sky, "CloudTextureFileName"),
                             .half_size = pair("CloudScale", kFarthest),
                             .height = std::min(sky.real("CloudHeight"), kFarthest),
                             .repeats = pair("CloudTextureScale", kMostRepeats),
                             .speed = pair("CloudSpeed", kMostRepeats)};
  if (clouds.texture.path.empty() || std::min({clouds.half_size.x, clouds.half_size.y, clouds.height}) < 1) {
    return std::nullopt;
  }
  const ScriptBlock* colours = sky.block("CloudColor");
  if (colours != nullptr && !colours->lines.empty()) clouds.colour = saturate(colours->lines.front().vector());
  return clouds;
}

// A file that asks for pictures often keeps a gradient that was never meant to be seen, such as plain red.
void read_sky(const ScriptBlock& script, Environment& environment, Diagnostics& warnings) {
  const ScriptBlock* sky = script.block("SkyBox");
  if (sky == nullptr) return;
  if (sky->integer("bTextureRenderMode") == 0) {
    environment.sky = read_gradient(*sky, warnings);
  } else {
    for (size_t i = 0; i < kSkyFaceCount; ++i) environment.sky_faces[i] = texture_in(*sky, kFaceKeys[i]);
  }
  fill_gaps(environment.sky, colour_in(script.block("Fog"), "Color", kDefaultFogColour));
  environment.sky_proportions = read_proportions(*sky);
  environment.clouds = read_clouds(*sky);
}

}  // namespace

Result<Environment> read_environment(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock script, parse_script(bytes, warnings));
  Environment environment{.fog = read_fog(script.block("Fog"))};
  read_sky(script, environment, warnings);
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
