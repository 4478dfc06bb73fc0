// From what a file holds to what is drawn: which meshes, with which textures, in which space.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "formats/granny/reader.hpp"

namespace granary::granny {
namespace {

// Materials nest a few levels deep. Together these bound a search through a cycle or a lattice of them.
constexpr int kMaxDepth = 16;
constexpr int kMaxSteps = 1024;

// What a material, or one layer of it, comes to.
struct Surface {
  int32_t texture = kNone;
  bool has_opacity_map = false;
  bool two_sided = false;
};

class MaterialSearch {
 public:
  explicit MaterialSearch(const Document& document) : document_(document) {}

  int32_t first_texture(int32_t index, int depth = 0) {
    if (!enter(index, depth)) return kNone;
    const SourceMaterial& material = document_.materials[index];
    if (has_picture(material.texture)) return material.texture;
    for (const MaterialMap& map : maps_of(material)) {
      if (const int32_t texture = first_texture(map.material, depth + 1); texture != kNone) return texture;
    }
    return kNone;
  }

  // The material's own texture, else its colour map's, else any map's, else its shader's. Flags come from every
  // material on the way there.
  Surface surface(int32_t index, int depth = 0) {
    if (!enter(index, depth)) return {};
    const SourceMaterial& material = document_.materials[index];
    Surface found;
    if (has_picture(material.texture)) found.texture = material.texture;
    for (const bool only_colour : {true, false}) {
      for (const MaterialMap& map : maps_of(material)) {
        if (found.texture != kNone || is_colour(map) != only_colour) continue;
        if (const Surface inner = surface(map.material, depth + 1); inner.texture != kNone) found = inner;
      }
    }
    if (found.texture == kNone) found.texture = material.shader_texture;
    found.has_opacity_map |= find_map(index, "Opacity") != kNone;
    found.two_sided |= material.two_sided;
    return found;
  }

  int32_t find_map(int32_t index, std::string_view usage) const {
    if (index == kNone) return kNone;
    for (const MaterialMap& map : maps_of(document_.materials[index])) {
      if (equal_ignoring_case(map.usage, usage)) return map.material;
    }
    return kNone;
  }

 private:
  static bool is_colour(const MaterialMap& map) {
    return equal_ignoring_case(map.usage, "Diffuse Color") || equal_ignoring_case(map.usage, "color");
  }

  // Empty once the search has used its steps.
  std::span<const MaterialMap> maps_of(const SourceMaterial& material) const {
    return std::span(material.maps).first(std::min<size_t>(material.maps.size(), std::max(steps_left_, 0)));
  }

  bool enter(int32_t index, int depth) { return --steps_left_ >= 0 && index != kNone && depth < kMaxDepth; }

  bool has_picture(int32_t index) const {
    return index != kNone && (!document_.textures[index].path.empty() || document_.textures[index].image);
  }

  const Document& document_;
  int steps_left_ = kMaxSteps;
};

// The reader collapses each triangle that it cannot use to a point. Groups may overlap, and keep what is left of
// theirs.
void drop_points(Mesh& mesh) {
  std::vector<uint32_t>& indices = mesh.indices;
  const size_t count = indices.size() / 3;
  std::vector<uint32_t> kept_before(count + 1);
  for (size_t i = 0; i < count; ++i) {
    const std::array corners{indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]};
    const bool is_point = corners[0] == corners[1] && corners[0] == corners[2];
    std::ranges::copy(corners, &indices[size_t{3} * kept_before[i]]);
    kept_before[i + 1] = kept_before[i] + (is_point ? 0 : 1);
  }
  indices.resize(size_t{3} * kept_before[count]);
  for (TriangleGroup& group : mesh.groups) {
    const uint32_t end = kept_before[group.first_triangle + group.triangle_count];
    group.first_triangle = kept_before[group.first_triangle];
    group.triangle_count = end - group.first_triangle;
  }
}

bool is_empty(const TriangleGroup& group) { return group.triangle_count == 0; }

class ModelBuilder {
 public:
  ModelBuilder(const Document& document, std::vector<bool>& used_textures)
      : document_(document), used_textures_(used_textures) {}

  Model build(const SourceModel& source) {
    model_.name = source.name;
    model_.placement = source.placement;
    if (source.skeleton != kNone) model_.skeleton = document_.skeletons[source.skeleton];
    for (const uint32_t index : source.meshes) add_mesh(document_.meshes[index]);
    return std::move(model_);
  }

 private:
  void add_mesh(const SourceMesh& source) {
    Mesh mesh = source.mesh;
    if (std::ranges::all_of(mesh.groups, is_empty)) {
      mesh.groups = {{.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
    }
    drop_points(mesh);
    std::erase_if(mesh.groups, is_empty);
    if (mesh.groups.empty()) return;
    for (TriangleGroup& group : mesh.groups) {
      const int32_t material = group.material < source.materials.size() ? source.materials[group.material] : kNone;
      group.material = material_slot(material, !mesh.uv1.empty());
    }
    model_.meshes.push_back(std::move(mesh));
  }

  uint32_t material_slot(int32_t index, bool has_uv1) {
    // A dungeon block's material blends two others: the colour, and a lightmap on the second set of coordinates.
    MaterialSearch search(document_);
    const int32_t base_layer = search.find_map(index, "Material 1");
    const int32_t lightmap =
        has_uv1 && base_layer != kNone ? search.surface(search.find_map(index, "Material 2")).texture : kNone;
    const auto [slot, is_new] = material_slots_.try_emplace({index, lightmap}, model_.materials.size());
    if (!is_new) return slot->second;

    const Surface surface = search.surface(index);
    Material material{.name = index == kNone ? "" : document_.materials[index].name,
                      .has_opacity_map = surface.has_opacity_map,
                      .two_sided = surface.two_sided};
    material.stages[0].texture = texture_slot(surface.texture);
    if (lightmap != kNone && lightmap != surface.texture) {
      material.stages[0].colour.op = StageOp::SelectArg1;  // The lightmap is all the light that it gets.
      material.stages.push_back(
          {.texture = texture_slot(lightmap), .uv = UvSource::Uv1, .alpha = {.op = StageOp::SelectArg2}});
    }
    model_.materials.push_back(std::move(material));
    return slot->second;
  }

  int32_t texture_slot(int32_t index) {
    if (index == kNone) return kNoTexture;
    used_textures_[index] = true;
    const SourceTexture& texture = document_.textures[index];
    const auto [slot, is_new] = texture_slots_.try_emplace({texture.path, texture.image.get()}, model_.textures.size());
    if (is_new) model_.textures.push_back({.path = texture.path, .image = texture.image});
    return slot->second;
  }

  const Document& document_;
  std::vector<bool>& used_textures_;
  Model model_;
  std::map<std::pair<int32_t, int32_t>, uint32_t> material_slots_;
  std::map<std::pair<std::string_view, const Texture*>, int32_t> texture_slots_;
};

// Axes that are not perpendicular unit vectors, and units that no artist would choose, give way to Metin2's.
mat4 basis_of(const ArtTool& tool) {
  mat3 axes = glm::transpose(mat3(tool.right, tool.up, tool.back));
  const mat3 error = axes * glm::transpose(axes) - mat3(1);
  if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 0.01f)) {
    axes = mat3(kMetin2Basis) * 100.0f;
  }
  const bool plausible = tool.units_per_metre >= 1e-3f && tool.units_per_metre <= 1e5f;
  mat4 basis(axes / (plausible ? tool.units_per_metre : 100.0f));
  basis[3] = vec4(mat3(basis) * -tool.origin, 1);
  return basis;
}

SourceModel model_of_all_meshes(const Document& document) {
  SourceModel model{.name = document.meshes[0].mesh.name, .meshes = std::vector<uint32_t>(document.meshes.size())};
  std::iota(model.meshes.begin(), model.meshes.end(), 0);
  return model;
}

}  // namespace

int32_t first_texture(const Document& document, int32_t material) {
  return MaterialSearch(document).first_texture(material);
}

bool looks_like_metin2(const Document& document) {
  const auto names_the_game = [](std::string_view path) {
    const std::string lower = to_lower(path);
    return lower.contains("ymir work") || lower.contains("metin");
  };
  // Most of the game's own files come from this release of the exporter.
  return document.exporter.contains("SDK version 2.4.0.") || names_the_game(document.source_path) ||
         std::ranges::any_of(document.textures, names_the_game, &SourceTexture::path);
}

std::vector<Model> make_models(const Document& document, Rules rules, Diagnostics& warnings) {
  const bool is_metin2 = rules == Rules::Metin2 || (rules == Rules::Guess && looks_like_metin2(document));
  std::vector<bool> used_textures(document.textures.size());
  std::vector<Model> models;
  const auto add = [&](const SourceModel& source) {
    Model& model = models.emplace_back(ModelBuilder(document, used_textures).build(source));
    model.is_metin2 = is_metin2;
    model.basis = is_metin2 ? kMetin2Basis : basis_of(document.art_tool);
  };
  for (const SourceModel& source : document.models) add(source);
  if (models.empty() && !document.meshes.empty()) add(model_of_all_meshes(document));

  for (size_t i = 0; i < used_textures.size(); ++i) {
    if (used_textures[i] && document.textures[i].problem) warnings.push_back(*document.textures[i].problem);
  }
  return models;
}

}  // namespace granary::granny
