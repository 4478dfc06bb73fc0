#include "formats/metin2/map_scripts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include <fmt/format.h>

#include "asset/portable_math.hpp"
#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/lines.hpp"
#include "formats/metin2/map_codes.hpp"

namespace granary::metin2 {
namespace {

// No length, scale or angle is beyond this: 1,000 km, which is 15 times the widest map.
constexpr double kLargest = 1e8;

struct Token {
  std::string_view text;
  uint32_t line = 0;
};

// `Start <prefix><number>`, its tokens, `End`.
struct Block {
  uint32_t number = 0;
  uint32_t line = 0;
  std::vector<Token> tokens;

  std::optional<double> value(size_t index, double limit = kLargest) const {
    const auto found = index < tokens.size() ? leading_number(tokens[index].text) : std::nullopt;
    return found && std::abs(*found) <= limit ? found : std::nullopt;
  }
};

// How one kind of file spells its parts.
struct BlockNames {
  std::string_view title;
  std::string_view prefix;
  std::string_view count;
};

struct BlockFile {
  std::vector<ScriptLine> lines;  // The tokens point into these.
  std::vector<Block> blocks;
  const ScriptLine* count = nullptr;
  Diagnostics warnings;

  void warn(Diagnostic problem, uint32_t line) {
    if (warnings.size() < kMaxWarnings) warnings.push_back(std::move(problem).at_line(line));
  }
};

std::optional<uint32_t> block_number(std::string_view name, std::string_view prefix) {
  if (!equal_ignoring_case(name.substr(0, prefix.size()), prefix)) return std::nullopt;
  const std::optional<double> number = leading_number(name.substr(prefix.size()));
  return number && *number >= 0 && *number <= kLargest ? std::optional(static_cast<uint32_t>(*number)) : std::nullopt;
}

// Tokens count by position, whatever the line breaks. Of blocks with one number, the first is kept.
Result<BlockFile> read_blocks(ByteView bytes, const BlockNames& names) {
  BlockFile file;
  GRANARY_TRY(file.lines, tokenize(bytes, file.warnings));
  std::set<uint32_t> numbers;
  bool titled = false;
  bool in_block = false;
  bool keeping = false;
  for (const ScriptLine& line : file.lines) {
    std::span<const std::string> tokens = line.values;
    if (equal_ignoring_case(line.text(), "Start")) {
      if (in_block) file.warn(warning(kIncomplete, "the block before this one has no End"), line.number);
      const std::optional<uint32_t> number = block_number(line.text(1), names.prefix);
      in_block = true;
      keeping = number && numbers.insert(*number).second;
      if (keeping) file.blocks.push_back({*number, line.number});
      if (number && !keeping) {
        file.warn(warning(kRepeated, "there is a block {} already, and only the first is read", line.text(1)),
                  line.number);
      }
      tokens = tokens.subspan(std::min<size_t>(tokens.size(), 2));
    }
    if (!in_block && equal_ignoring_case(line.text(), names.count)) file.count = &line;
    titled = titled || equal_ignoring_case(line.text(), names.title);
    for (const std::string& token : tokens) {
      in_block = in_block && !equal_ignoring_case(token, "End");
      if (in_block && keeping) file.blocks.back().tokens.push_back({token, line.number});
    }
  }
  if (!titled && file.blocks.empty()) return fail(kBadBlockFile, "it does not start with {}", names.title);
  if (in_block) file.warn(warning(kIncomplete, "it ends within a block"), file.lines.back().number);
  if (file.count == nullptr) file.warn(warning(kIncomplete, "it has no {}", names.count), 0);
  return file;
}

// "yaw#pitch#roll", or a roll alone.
vec3 read_angles(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '#');
  vec3 angles(0);
  for (size_t i = 0; i < std::min<size_t>(parts.size(), 3); ++i) {
    angles[parts.size() == 1 ? 2 : static_cast<int>(i)] =
        static_cast<float>(std::clamp(leading_number(parts[i]).value_or(0), -kLargest, kLargest));
  }
  return angles;
}

std::optional<AreaObject> read_object(const Block& block) {
  // Some tools write the upper half of the ids as negative numbers.
  const std::optional<double> id = block.value(3, 0x1p32 - 1);
  if (!block.value(0) || !block.value(1) || !block.value(2) || !id) return std::nullopt;
  const auto portal = [&](size_t i) { return static_cast<uint16_t>(std::max(block.value(i, 65535).value_or(0), 0.0)); };
  return AreaObject{.position = vec3(*block.value(0), *block.value(1), *block.value(2)),
                    .property = static_cast<uint32_t>(static_cast<int64_t>(*id)),
                    .angles = read_angles(block.tokens.size() > 4 ? block.tokens[4].text : ""),
                    .height_bias = static_cast<float>(block.value(5).value_or(0)),
                    .portals = {portal(6), portal(7)},
                    .line = block.tokens[3].line};
}

// Rounded, so that a right angle gives exactly 0.
glm::dmat3 turn_about(int axis, float degrees) {
  const double angle = std::fmod(std::trunc(degrees), 360.0) * std::numbers::pi / 180;
  const double sine = std::round(portable::sin(angle) * 0x1p30) / 0x1p30;
  const double cosine = std::round(portable::cos(angle) * 0x1p30) / 0x1p30;
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  glm::dmat3 turn(1);
  turn[u][u] = turn[v][v] = cosine;
  turn[u][v] = sine;
  turn[v][u] = -sine;
  return turn;
}

}  // namespace

bool is_map_setting(ByteView bytes) {
  Diagnostics ignored;
  const Result<ScriptBlock> script = parse_script(bytes, ignored);
  return script && (script->find("HeightScale") || equal_ignoring_case(script->text("ScriptType"), "MapSetting"));
}

Result<MapSetting> read_map_setting(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock script, parse_script(bytes, warnings));
  const ScriptLine* size = script.find("MapSize");
  if (size == nullptr) return fail(kBadSetting, "it has no MapSize");
  if (std::min(size->integer(0), size->integer(1)) < 1 || std::max(size->integer(0), size->integer(1)) > kMaxMapSide) {
    return Failure(error(kBadSetting, "MapSize must be two numbers from 1 to {}", kMaxMapSide).at_line(size->number));
  }
  MapSetting setting{.columns = static_cast<uint32_t>(size->integer(0)),
                     .rows = static_cast<uint32_t>(size->integer(1)),
                     .shows_ground = script.integer("TerrainVisible", 1) != 0,
                     .texture_set = reference_in(script, "TextureSet"),
                     .environment = reference_in(script, "Environment")};
  if (const ScriptLine* scale = script.find("HeightScale")) {
    setting.height_scale = scale->real();
    if (setting.height_scale <= 0 || setting.height_scale > 1000) {
      return Failure(
          error(kBadSetting, "HeightScale is \"{}\", not a number such as 0.5, above 0 and up to 1000", scale->text())
              .at_line(scale->number));
    }
  }
  if (const ScriptLine* cell = script.find("CellScale"); cell != nullptr && cell->real() != kCellSize) {
    warnings.push_back(warning(kBadSetting, "CellScale is \"{}\", but cells are always read as 200", cell->text())
                           .at_line(cell->number));
  }
  if (const ScriptLine* base = script.find("BasePosition")) {
    for (int i = 0; i < 2; ++i) {
      setting.base_position[i] = static_cast<int32_t>(std::clamp<int64_t>(base->integer(i), INT32_MIN, INT32_MAX));
    }
  }
  return setting;
}

std::string write_map_setting(const MapSetting& setting) {
  return fmt::format(
             "ScriptType\tMapSetting\r\n\r\nCellScale\t200\r\nHeightScale\t{:f}\r\n\r\nViewRadius\t128\r\n\r\n"
             "MapSize\t{}\t{}\r\nBasePosition\t{}\t{}\r\nTextureSet\t{}\r\nEnvironment\t{}\r\n",
             setting.height_scale, setting.columns, setting.rows, setting.base_position.x, setting.base_position.y,
             setting.texture_set.path, setting.environment.path) +
         (setting.shows_ground ? "" : "TerrainVisible\t0\r\n");
}

Result<Reference> read_parent_map(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock script, parse_script(bytes, warnings));
  return reference_in(script, "ParentMapName");
}

Result<std::vector<SetTexture>> read_texture_set(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(BlockFile file, read_blocks(bytes, {"TextureSet", "Texture", "TextureCount"}));
  std::vector<SetTexture> textures;
  for (const Block& block : file.blocks) {
    if (block.number < 1 || block.number > 255) {
      file.warn(warning(kWrongCount, "no tile can name texture {}: they run from 1 to 255", block.number), block.line);
    } else if (block.tokens.empty() || !block.value(1) || !block.value(2)) {
      file.warn(warning(kIncomplete, "texture {} lacks its path or its two scales", block.number), block.line);
    } else {
      textures.push_back({static_cast<uint8_t>(block.number),
                          {std::string(trim(block.tokens[0].text)), block.tokens[0].line},
                          vec2(*block.value(1), *block.value(2)),
                          vec2(block.value(3).value_or(0), block.value(4).value_or(0))});
    }
  }
  std::ranges::sort(textures, {}, &SetTexture::number);
  if (file.count != nullptr && !textures.empty() && file.count->integer(1) < textures.back().number) {
    file.warn(warning(kWrongCount, "TextureCount is {}, but the blocks run to {}; the game ignores those past it",
                      file.count->integer(1), textures.back().number),
              file.count->number);
  }
  append(warnings, std::move(file.warnings), {});
  return textures;
}

std::string write_texture_set(std::span<const SetTexture> textures) {
  std::string text =
      fmt::format("TextureSet\r\n\r\nTextureCount {}\r\n", textures.empty() ? 0 : textures.back().number);
  for (const SetTexture& texture : textures) {
    text += fmt::format(
        "Start Texture{0:03}\r\n    \"{1}\"\r\n    {2:f}\r\n    {3:f}\r\n    {4:f}\r\n    {5:f}\r\n"
        "    0\r\n    0\r\n    0\r\nEnd Texture{0:03}\r\n",
        texture.number, texture.file.path, texture.scale.x, texture.scale.y, texture.offset.x, texture.offset.y);
  }
  return text;
}

GroundLayer to_layer(const SetTexture& texture) {
  constexpr float kScaleUnit = 3200;
  return {texture.number, {texture.file.path}, texture.scale / kScaleUnit, {texture.offset.x, 0 - texture.offset.y}};
}

Result<std::vector<AreaObject>> read_area_objects(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(BlockFile file, read_blocks(bytes, {"AreaDataFile", "Object", "ObjectCount"}));
  std::vector<AreaObject> objects;
  for (const Block& block : file.blocks) {
    if (const std::optional<AreaObject> object = read_object(block)) {
      objects.push_back(*object);
    } else {
      file.warn(warning(kIncomplete, "object {} does not start with x, y, z and a property's id", block.number),
                block.line);
    }
  }
  if (file.count != nullptr && file.count->integer(1) != std::ssize(file.blocks)) {
    file.warn(warning(kWrongCount, "ObjectCount is {}, but the file has {}", file.count->integer(1),
                      count_of(file.blocks.size(), "object")),
              file.count->number);
  }
  append(warnings, std::move(file.warnings), {});
  return objects;
}

std::string write_area_objects(std::span<const AreaObject> objects) {
  std::string text = "AreaDataFile\r\n\r\n";
  for (size_t i = 0; i < objects.size(); ++i) {
    const auto& [position, property, angles, bias, portals, line] = objects[i];
    text += fmt::format("Start Object{:03}\r\n    {:f} {:f} {:f}\r\n    {}\r\n    {:f}#{:f}#{:f}\r\n    {:f}\r\n", i,
                        position.x, position.y, position.z, property, angles.x, angles.y, angles.z, bias);
    if (portals[0] != 0 || portals[1] != 0) text += fmt::format("    {} {}\r\n", portals[0], portals[1]);
    text += "End Object\r\n";
  }
  return text + fmt::format("\r\nObjectCount {}\r\n", objects.size());
}

mat4 transform_of(const AreaObject& object) {
  mat4 transform(turn_about(1, object.angles.x) * turn_about(0, object.angles.y) * turn_about(2, object.angles.z));
  transform[3] = vec4(object.position + vec3(0, 0, object.height_bias), 1);
  return transform;
}

}  // namespace granary::metin2
