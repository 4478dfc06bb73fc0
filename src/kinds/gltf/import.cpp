#include "kinds/gltf/import.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/stock.hpp"
#include "formats/image/game_texture.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/gltf/codes.hpp"

namespace granary::kinds {
namespace {

ImportedPicture encode_picture(const TextureSlot& slot, Diagnostics& warnings) {
  const std::string name = picture_file_name(slot.path);
  if (extension_of(name) == ".tga") return {.path = slot.path, .file = image::write_game_tga(slot.image->levels[0])};
  Diagnostics found;
  ImportedPicture picture{.path = slot.path, .file = image::write_game_dds(*slot.image, /*keep_alpha=*/true, found)};
  append(warnings, std::move(found), name);
  return picture;
}

}  // namespace

bool is_gltf_name(std::string_view package) { return package.ends_with(".glb") || package.ends_with(".gltf"); }

Result<gltf::read::Document> read_gltf(const FileSource& files, std::string_view package) {
  GRANARY_TRY(const Bytes bytes, files.read(package));
  const auto side_files = [&](std::string_view name) {
    return files.read(join_name(folder_of(package), package_name(name)));
  };
  return in_file(package, gltf::read::read_document(bytes, side_files));
}

Result<std::vector<Model>> read_original(ByteView gr2, Diagnostics& warnings) {
  GRANARY_TRY(const granny::Document document, granny::read_document(gr2, warnings));
  Diagnostics of_pictures;  // Only their paths are used.
  std::vector<Model> models = granny::make_models(document, granny::Rules::Metin2, of_pictures);
  std::erase_if(models, [](const Model& model) { return model.skeleton.bones.empty(); });
  if (models.empty()) return fail(kBadOriginal, "it has no model with a skeleton");
  return models;
}

bool has_meshes(const gltf::read::Document& document) {
  return std::ranges::any_of(document.nodes, [](const gltf::read::Node& node) { return node.mesh.has_value(); });
}

std::string game_folder_of(std::string_view folder) {
  const std::string name = "/" + package_name(folder) + "/";
  const size_t start = name.rfind("/" + std::string(kAssetFolder));
  return start == std::string::npos ? "" : "d:" + name.substr(start, name.size() - start - 1);
}

Result<ImportedFiles> import_gltf(const gltf::read::Document& document, const ImportOptions& options,
                                  std::string_view source, Diagnostics& warnings) {
  ImportedFiles files;
  if (!options.clip.empty() || (!has_meshes(document) && !document.animations.empty())) {
    GRANARY_TRY(Clip clip, import_clip(document, options, warnings));
    GRANARY_TRY(files.gr2, granny::write_stock({}, {std::move(clip)}, source, warnings));
    return files;
  }
  GRANARY_TRY(Model model, import_model(document, options, warnings));
  for (TextureSlot& slot : model.textures) {
    if (slot.image) files.pictures.push_back(encode_picture(slot, warnings));
    slot.image = nullptr;
  }
  GRANARY_TRY(files.gr2, granny::write_stock({std::move(model)}, {}, source, warnings));
  return files;
}

}  // namespace granary::kinds
