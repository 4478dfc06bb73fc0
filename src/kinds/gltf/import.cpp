#include "kinds/gltf/import.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/stock.hpp"
#include "formats/image/game_texture.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/gltf/codes.hpp"

namespace granary::kinds {
namespace {

// The mark goes where no reader looks: after a TGA's pixels, and in a DDS header's reserved words.
ImportedPicture encode_picture(const TextureSlot& slot, std::string_view mark, Diagnostics& warnings) {
  constexpr ptrdiff_t kDdsReservedAt = 32;
  const std::string name = picture_file_name(slot.path);
  ImportedPicture picture{.path = slot.path};
  if (extension_of(name) == ".tga") {
    picture.file = image::write_game_tga(slot.image->levels[0]);
    picture.file.append_range(as_bytes(mark));
    return picture;
  }
  Diagnostics found;
  picture.file = image::write_game_dds(*slot.image, /*keep_alpha=*/true, found);
  std::ranges::copy(mark, picture.file.begin() + kDdsReservedAt);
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

std::string picture_mark(std::string_view name) {
  return "Granary " + to_string(hash_text(to_lower(name))).substr(0, 16);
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
    if (slot.image) files.pictures.push_back(encode_picture(slot, picture_mark(options.name), warnings));
    slot.image = nullptr;
  }
  GRANARY_TRY(files.gr2, granny::write_stock({std::move(model)}, {}, source, warnings));
  return files;
}

}  // namespace granary::kinds
