#include "cli/draw_options.hpp"

#include <algorithm>
#include <charconv>

#include "base/codes.hpp"
#include "base/text.hpp"

namespace granary::cli {
namespace {

constexpr float kEyeHeight = 1.7f;

std::optional<uint32_t> parse_number(std::string_view digits, int base) {
  uint32_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, problem] = std::from_chars(std::to_address(digits.begin()), end, number, base);
  if (problem != std::errc() || stop != end) return std::nullopt;
  return number;
}

Result<gpu::Size> parse_size(std::string_view text) {
  const std::string lower = to_lower(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  const gpu::Size size{parse_number(sides.front(), 10).value_or(0), parse_number(sides.back(), 10).value_or(0)};
  const auto [least, most] = std::minmax(size.width, size.height);
  if (sides.size() > 2 || least == 0 || most > render::kMaxPictureSize) {
    return fail(kUsage, "--size: '{}' is not WxH with each side from 1 to {}", text, render::kMaxPictureSize);
  }
  return size;
}

Result<vec4> parse_colour(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kNamed{{{"black", "000"},
                                                                                  {"white", "fff"},
                                                                                  {"grey", "808080"},
                                                                                  {"gray", "808080"},
                                                                                  {"red", "f00"},
                                                                                  {"green", "0f0"},
                                                                                  {"blue", "00f"},
                                                                                  {"yellow", "ff0"},
                                                                                  {"cyan", "0ff"},
                                                                                  {"magenta", "f0f"},
                                                                                  {"orange", "ffa500"}}};
  std::string digits = to_lower(text.substr(text.starts_with('#') ? 1 : 0));
  if (digits == "transparent") return vec4(0);
  for (const auto& [name, value] : kNamed) {
    if (digits == name) digits = value;
  }
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  const std::optional<uint32_t> rgb = parse_number(digits, 16);
  if (!rgb || digits.size() != 6) {
    return fail(kUsage, "--background: '{}' is not #RRGGBB, #RGB, a name such as white, or transparent", text);
  }
  return vec4(*rgb >> 16, (*rgb >> 8) & 255, *rgb & 255, 255) / 255.0f;
}

// `height` is for a place that gives none.
Result<vec3> parse_place(std::string_view flag, std::string_view text, float height) {
  constexpr float kFarthest = 1e6f;
  const std::vector<std::string_view> parts = split(text, ',');
  vec3 place(0, 0, height);
  bool valid = parts.size() == 2 || parts.size() == 3;
  for (int i = 0; valid && i < std::ssize(parts); ++i) {
    const std::string part(trim(parts[i]));
    char* end = nullptr;
    place[i] = std::strtof(part.c_str(), &end);
    valid = !part.empty() && *end == '\0' && std::abs(place[i]) <= kFarthest;
  }
  if (!valid) return fail(kUsage, "{}: '{}' is not X,Y or X,Y,HEIGHT in metres", flag, text);
  return place;
}

Option choice(std::string names, std::string* target, std::string help, std::span<const std::string_view> choices) {
  help += " (default: " + *target + ")";
  return {.names = std::move(names),
          .target = target,
          .help = std::move(help),
          .choices = {choices.begin(), choices.end()}};
}

template <class Enum>
Enum chosen(std::span<const std::string_view> choices, std::string_view name) {
  return static_cast<Enum>(std::ranges::find(choices, name) - choices.begin());
}

Option number(std::string names, Target target, std::string help, std::string unit, double least, double most) {
  return {.names = std::move(names),
          .target = target,
          .help = std::move(help),
          .value_name = std::move(unit),
          .range = {{least, most}}};
}

}  // namespace

void DrawFlags::add_to(Command& command) {
  command.options.insert(
      command.options.end(),
      {{"--size", &size, "In pixels, up to 8192 a side", "WxH"},
       choice("--mode", &mode, "What surfaces show", render::kModeNames),
       choice("--look", &look, "Studio lights, or the game's fixed pipeline", render::kLookNames),
       choice("--cull", &cull, "Whether back faces are left out", render::kCullingNames),
       {"--skeleton", &skeleton, "Draw the bones over the picture"},
       {"--unlit", &unlit, "Show the surfaces' own colours, with no light"},
       {"--no-effects", &no_effects, "Leave out the effects and trails of an actor or a map"},
       {"--background", &background, "#RRGGBB, a name such as white, or transparent", "COLOUR"},
       number("--yaw", &shot.yaw, "Turn the camera round; 0 is the front", "DEGREES", -36000, 36000),
       number("--pitch", &shot.pitch, "Raise the camera", "DEGREES", -90, 90),
       number("--roll", &shot.roll, "Lean the subject clockwise", "DEGREES", -360, 360),
       number("--distance", &shot.distance, "A factor on the fitted distance", "FACTOR", 0.001, 1000),
       {"--top", &shot.top, "Look straight down; on a map, north is up"},
       {"--eye", &eye, "Stand on a map, this many metres east, south and above the ground", "X,Y[,H]"},
       {"--on", &on, "Stand the figure on this map, in its light and with a shadow", "MAP"},
       {"--at", &at, "Where it stands: metres east, south and above the ground (default: the middle)", "X,Y[,H]"},
       number("--facing", &facing, "The way that it faces there: 0 is south, 90 east", "DEGREES", -36000, 36000),
       {"--shadow", &shot.floor_shadow, "Give a figure that is on no map a shadow on the floor"},
       motion_option(&motion),
       {"--rest", &rest, "The rest pose, where an actor would stand idle"},
       number("--time", &time, "The moment of the map or the effect, or of the clip, which loops", "SECONDS", 0, 1e6),
       number("--seed", &seed, "Another number gives effects other random numbers", "N", 0, INT32_MAX)});
  actor.add_to(command);
  actor.add_material_flags_to(command);
  client.add_to(command);
  client.add_table_flags_to(command);
  command.options.insert(command.options.end(),
                         {{"--no-anisotropy", &no_anisotropy, "Filter textures in the way that drivers agree on"},
                          {"--software", &software, "Draw on the processor even if there is a GPU"}});
}

Result<pictures::Series> DrawFlags::series() const {
  pictures::Series series{.style = {.look = chosen<render::Look>(render::kLookNames, look),
                                    .mode = chosen<render::Mode>(render::kModeNames, mode),
                                    .culling = chosen<render::Culling>(render::kCullingNames, cull),
                                    .skeleton = skeleton,
                                    .collision = actor.collision,
                                    .lit = !unlit,
                                    .anisotropy = !no_anisotropy,
                                    .floor_shadow = shot.floor_shadow},
                          .time = time};
  if (!size.empty()) {
    GRANARY_TRY(series.size, parse_size(size));
  }
  if (!background.empty()) {
    GRANARY_TRY(series.style.background, parse_colour(background));
  }
  return series;
}

Result<pictures::Appearance> DrawFlags::appearance() const {
  pictures::Appearance appearance{.outfit = actor.outfit(), .options = actor.options(), .motion = motion, .shot = shot};
  appearance.seed = static_cast<uint64_t>(seed);
  appearance.options.allow_bare_skeleton = skeleton;
  if (rest || !on.empty()) appearance.idle = !rest;
  appearance.options.effects = no_effects ? kinds::EffectUse::Hide : kinds::EffectUse::Play;
  if (!eye.empty()) {
    GRANARY_TRY(appearance.shot.eye, parse_place("--eye", eye, kEyeHeight));
    appearance.options.collision = true;  // The camera may stand on a bridge.
  }
  if (on.empty() && (!at.empty() || facing)) {
    return fail(kUsage, "--at and --facing need --on, with the map to stand on");
  }
  if (!on.empty()) appearance.setting = {.map = to_path(on), .facing = facing.value_or(0)};
  if (!at.empty()) {
    GRANARY_TRY(appearance.setting->at, parse_place("--at", at, 0));
  }
  return appearance;
}

}  // namespace granary::cli
