// Civilization V's materials have no maps. They name their textures among the parameters of a shader.

#include <array>

#include "base/text.hpp"
#include "formats/granny/parts.hpp"

namespace granary::granny {
namespace {

constexpr uint32_t kTextureParameter = 6;

// Each shader has its own word: BaseTextureMap, Diffuse, DiffuseMap.
bool is_colour_parameter(std::string_view name) {
  const std::string lower = to_lower(name);
  return std::ranges::any_of(std::array{"basetexture", "basecolor", "diffuse", "albedo"},
                             [&](std::string_view word) { return lower.contains(word); });
}

bool is_file_name(std::string_view text) {
  const size_t dot = text.rfind('.');
  if (dot == std::string_view::npos || dot + 1 == text.size()) return false;
  return to_lower(text[dot + 1]) >= 'a' && to_lower(text[dot + 1]) <= 'z';
}

// A set is a table, with an array for each column. A texture's row gives the place of its name in ParamDataT.
std::string texture_in_set(const Object& set) {
  const Array names = set.array("ParamNames");
  const Array files = set.array("ParamDataT");
  const std::vector<uint32_t> types = set.unsigneds("ParamTypes");
  const std::vector<uint32_t> places = set.unsigneds("ParamStoreIdx");
  for (size_t row = 0; row < std::min({names.size(), types.size(), places.size()}); ++row) {
    if (types[row] != kTextureParameter || places[row] >= files.size()) continue;
    if (!is_colour_parameter(names[row].text("String"))) continue;
    if (std::string file = files[places[row]].text("String"); !file.empty()) return file;
  }
  return {};
}

}  // namespace

std::string read_shader_texture(const Object& extended_data) {
  if (extended_data.find("ShaderSet") == nullptr) return {};
  for (const Member& member : extended_data.type()->members) {
    if (member.name.starts_with("ParameterSet")) {
      if (std::string file = texture_in_set(extended_data.object(&member)); !file.empty()) return file;
    } else if (is_colour_parameter(member.name)) {
      if (std::string file = extended_data.text(&member); is_file_name(file)) return file;
    }
  }
  return {};
}

}  // namespace granary::granny
