#include "kinds/tree/load.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asset/scenery.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/tree.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/texture/cache.hpp"
#include "kinds/texture/slot.hpp"
#include "kinds/tree/codes.hpp"
#include "kinds/tree/cutout.hpp"
#include "kinds/tree/meshes.hpp"

namespace granary::kinds {
namespace {

using metin2::TreeCell;
using metin2::TreeValues;

bool has_atlas(const TreeValues& tree) { return !tree_picture(tree.atlas).path.empty(); }

bool has_frond(const TreeValues& tree) {
  if (!tree.fronds.enabled) return false;
  return has_atlas(tree) ? !tree.frond_cells.empty() : !tree_picture(tree.fronds.picture).path.empty();
}

// In centimetres. Real trees are about as tall as their collision sphere, and their trunk's cylinder is 0.6 of that.
float likely_height(const TreeValues& tree, std::string_view package) {
  float height = 0;
  for (const metin2::CollisionShape& shape : tree.collision) {
    if (shape.kind == metin2::ShapeKind::Sphere) height = std::max(height, shape.position.z + shape.size.x);
    if (shape.kind == metin2::ShapeKind::Cylinder) height = std::max(height, shape.position.z + shape.size.y / 0.6f);
  }
  const bool is_plant = is_named_like_plant(package);
  for (const float guess : {height, is_plant ? tree.size / 2 : tree.size}) {
    if (guess >= 1 && guess <= kMaxTreeSize) return guess;
  }
  return is_plant ? kUsualPlantHeight : kUsualTreeHeight;
}

class TreeMaker {
 public:
  TreeMaker(const Library& library, std::string_view package, Diagnostics& warnings)
      : library_(library), package_(package), warnings_(warnings) {}

  Result<Model> grow(const TreeValues& tree) {
    const size_t leaf_maps = count_leaf_maps(tree);
    GRANARY_TRY(const Growth growth, grow_tree(tree, leaf_maps, warnings_));
    const TextureSlot atlas = load(tree.atlas);
    const auto cutout = [&](std::span<const TreeCell> cells, size_t index, std::string_view own,
                            std::string_view part) {
      return has_atlas(tree) ? cut(atlas, cells[index], part) : cut(load(own), {}, part);
    };
    TreePictures pictures{.bark = load(tree.bark)};
    if (has_frond(tree)) pictures.frond = cutout(tree.frond_cells, 0, tree.fronds.picture, "frond");
    for (size_t i = 0; i < leaf_maps; ++i) {
      pictures.leaves.push_back(
          cutout(tree.leaf_cells, i, tree.leaves.maps[i].picture, fmt::format("leaves{}", i + 1)));
    }
    Model model = tree_model(tree, growth, pictures);
    if (model.meshes.empty()) return fail(kTreeNotGrown, "its branches have no thickness, and it has no leaves");
    return model;
  }

  Model replace(const TreeValues& tree, const Diagnostic& cause) {
    const float height = likely_height(tree, package_);
    const TextureSlot atlas = tree.billboard_cells.empty() ? TextureSlot() : load(tree.atlas);
    warnings_.push_back(warning(kTreeNotGrown, "{}; {} is drawn in its place", cause.message,
                                atlas.image ? "its billboard" : "a stand-in"));
    if (!atlas.image) return tree_stand_in(height);

    const TreeCell& cell = tree.billboard_cells[0];
    const auto texels = [&](vec2 corner) {
      const Image& top = atlas.image->levels[0];
      return std::max(glm::length(glm::clamp(corner - cell.top_left, -1.0f, 1.0f) * vec2(top.width, top.height)), 1.0f);
    };
    return billboard_model(cut(atlas, cell, "billboard"), texels(cell.top_right) / texels(cell.bottom_left), height);
  }

 private:
  TextureSlot load(std::string_view name) {
    const Reference picture = tree_picture(name);
    Diagnostics problems;
    TextureSlot slot{.path = picture.path,
                     .package = follow_or_warn(*library_.files, picture, kNeedTexture, package_, problems)};
    for (Diagnostic& problem : problems) warn_once(warnings_, std::move(problem));
    load_slot_image(library_, slot, warnings_);
    return slot;
  }

  // Trees of one species share their cutouts, if the library has a cache.
  TextureSlot cut(const TextureSlot& picture, const TreeCell& cell, std::string_view part) const {
    TextureSlot slot{.path = fmt::format("{}_{}.png", stem_of(package_), part)};
    const auto make = [&](Diagnostics& /*warnings*/) -> Result<SharedTexture> {
      return std::make_shared<const Texture>(picture.image ? cut_out(picture.image->levels[0], cell) : blank_cutout());
    };
    Diagnostics none;
    const std::optional<FileVersion> version =
        picture.image && library_.textures ? library_.files->version(picture.package) : std::nullopt;
    const std::string key = picture.package + '\0' + std::string(as_text(memory_of(std::span(&cell, 1))));
    slot.image = *(version ? library_.textures->find_or_decode(key, *version, make, none) : make(none));
    return slot;
  }

  const Library& library_;
  std::string_view package_;
  Diagnostics& warnings_;
};

Result<Tree> grow_source(const Library& library, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(const Bytes bytes, library.files->read(package));
  TreeMaker maker(library, package, warnings);
  const Result<TreeValues> read = metin2::read_tree(bytes, warnings);
  const TreeValues values = read ? *read : metin2::salvage_tree(bytes);
  Result<Model> grown = read.and_then([&](const TreeValues& tree) { return maker.grow(tree); });
  Tree tree{.model = grown ? std::move(*grown) : maker.replace(values, grown.error()), .collision = values.collision};
  tree.model.name = stem_of(package);
  tree.model.is_tree = true;
  return tree;
}

Result<Tree> read_cooked(const Library& library, std::string_view package, bool decode_bark, Diagnostics& warnings) {
  GRANARY_TRY(const cooked::File file, open_cooked(library, package, GRANARY_KIND_TREE));
  Tree tree{.model = cooked::read_tree_model(file), .collision = cooked::read_tree_collision(file)};
  if (!is_grown(tree.model)) warnings.push_back(warning(kTreeNotGrown, "it could not be grown when this was cooked"));
  for (TextureSlot& slot : tree.model.textures) {
    if (slot.package.empty() && !slot.image) warnings.push_back(missing_when_cooked(kNeedTexture, slot.path));
    if (decode_bark) load_slot_image(library, slot, warnings);
  }
  return tree;
}

}  // namespace

Result<Tree> load_tree(const Library& library, std::string_view package, bool decode_bark, Diagnostics& warnings) {
  Diagnostics found;
  GRANARY_TRY(Tree tree, library.is_cooked ? read_cooked(library, package, decode_bark, found)
                                           : grow_source(library, package, found));
  append(warnings, std::move(found), library.file_of(package));
  for (TextureSlot& slot : tree.model.textures) {
    if (!decode_bark && !slot.package.empty()) slot.image = nullptr;
  }
  return tree;
}

Collision tree_collision(std::span<const metin2::CollisionShape> shapes) {
  return metin2::to_collision({.shapes = {shapes.begin(), shapes.end()}});
}

// What is wrong with a tree is said when its model is loaded.
Result<Collision> load_tree_collision(const Library& library, std::string_view package, Diagnostics& /*warnings*/) {
  if (library.is_cooked) {
    const Result<cooked::File> file = open_cooked(library, package, GRANARY_KIND_TREE);
    return file ? tree_collision(cooked::read_tree_collision(*file)) : Collision();
  }
  const Bytes bytes = library.files->read(package).value_or(Bytes());
  Diagnostics ignored;
  const Result<TreeValues> values = metin2::read_tree(bytes, ignored);
  return tree_collision(values ? values->collision : metin2::salvage_tree(bytes).collision);
}

Reference tree_picture(std::string_view name) {
  const std::string path = package_name(trim(name));
  if (path.empty()) return {};
  return {.path = std::string(stem_of(path)) + ".dds"};
}

size_t count_leaf_maps(const TreeValues& tree) {
  const std::vector<metin2::LeafMap>& maps = tree.leaves.maps;
  if (has_atlas(tree)) return std::min(maps.size(), tree.leaf_cells.size());
  const auto is_unnamed = [](const metin2::LeafMap& map) { return tree_picture(map.picture).path.empty(); };
  return std::ranges::find_if(maps, is_unnamed) - maps.begin();
}

std::vector<Reference> tree_pictures(const TreeValues& tree) {
  std::vector<Reference> pictures{tree_picture(tree.bark), tree_picture(tree.atlas)};
  if (!has_atlas(tree)) {
    if (has_frond(tree)) pictures.push_back(tree_picture(tree.fronds.picture));
    for (const metin2::LeafMap& map : std::span(tree.leaves.maps).first(count_leaf_maps(tree))) {
      pictures.push_back(tree_picture(map.picture));
    }
  }
  std::erase(pictures, Reference());
  return pictures;
}

}  // namespace granary::kinds
