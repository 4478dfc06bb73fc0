// The game's material is one picture: colour, with either coverage or gloss in its alpha.

#include "kinds/gltf/materials.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "asset/portable_math.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/codes.hpp"
#include "formats/image/image.hpp"
#include "kinds/gltf/codes.hpp"
#include "kinds/gltf/rig.hpp"

namespace granary::kinds {
namespace {

using gltf::read::Document;
using Source = gltf::read::Material;

constexpr uint32_t kPlainSize = 4;  // Of the picture of a material that has only a colour.

// What each value of a channel becomes under a factor, which glTF applies to linear light.
std::array<uint8_t, 256> tint_table(float factor) {
  std::array<float, 256> linear{};
  for (size_t i = 0; i < linear.size(); ++i) linear[i] = portable::srgb_to_linear(static_cast<float>(i) / 255);
  std::array<uint8_t, 256> table{};
  uint8_t nearest = 0;
  for (size_t i = 0; i < table.size(); ++i) {
    while (nearest < 255 && linear[nearest] + linear[nearest + 1] < 2 * linear[i] * factor) ++nearest;
    table[i] = nearest;
  }
  return table;
}

// The game has no factor, and cuts out only where alpha is 0.
void apply_factor(Image& image, const Source& source) {
  std::array tables{tint_table(source.factor.r), tint_table(source.factor.g), tint_table(source.factor.b),
                    std::array<uint8_t, 256>()};
  for (int i = 0; i < 256; ++i) {
    const float alpha = static_cast<float>(i) * (source.is_opaque ? 1 : source.factor.a);
    tables[3][i] = alpha < 255 * source.cutoff.value_or(0) ? 0 : static_cast<uint8_t>(std::lround(alpha));
  }
  for (size_t i = 0; i < image.data.size(); ++i) image.data[i] = tables[i % 4][image.data[i]];
}

void apply_gloss(Image& image, Image gloss) {
  if (gloss.width != image.width || gloss.height != image.height) {
    gloss = resize_image(gloss, image.width, image.height);
  }
  for (size_t i = 0; i < image.data.size(); i += 4) image.data[i + 3] = gloss.data[i];
}

// "skin" for "Skin.png.001".
std::string plain_name(std::string_view name) {
  std::string plain = picture_file_name(without_number(name));
  if (image::has_image_extension(plain)) plain.resize(without_extension(plain).size());
  return plain;
}

// For a file that every client and every system can name. Names in other alphabets stay apart by a hash.
std::string ascii_name(std::string name) {
  const auto is_odd = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-'; };
  const std::string hash = is_ascii(name) ? "" : to_string(hash_text(name)).substr(0, 8);
  name.resize(std::min<size_t>(name.size(), 64));
  std::ranges::replace_if(name, is_odd, '_');
  name += hash;
  return is_safe_name(name) ? name : name + "_";
}

std::string in_folder(std::string_view folder, std::string_view file) {
  return join_name(folder.substr(0, folder.find_last_not_of("/\\") + 1), file);
}

std::string_view folder_of_path(std::string_view path) { return path.substr(0, path.find_last_of("/\\") + 1); }

class MaterialImport {
 public:
  MaterialImport(Model& model, const Document& document, const Model* original, const ImportOptions& options,
                 Diagnostics& warnings)
      : model_(model), document_(document), original_(original), options_(options), warnings_(warnings) {}

  Result<uint32_t> place_of(uint32_t index) {
    const auto [known, is_new] = places_.try_emplace(index, model_.materials.size());
    if (is_new) GRANARY_CHECK(add(document_.materials[index]));
    return known->second;
  }

  Result<> check_paths() {
    for (const auto& [old_name, new_path] : options_.textures) {
      if (std::ranges::contains(renamed_, old_name)) continue;
      std::vector<std::string> paths;
      paths.reserve(model_.textures.size());
      for (const TextureSlot& slot : model_.textures) paths.push_back(slot.path);
      return fail(granny::kUnknownPart, "it has no texture {}; it has {}", old_name,
                  paths.empty() ? "none" : join(paths, ", "));
    }
    for (const TextureSlot& slot : model_.textures) {
      if (!folder_of_path(slot.path).empty()) continue;
      warnings_.push_back(
          warning(kTexturePath, "the texture '{}' has no folder, so the game may not find it", slot.path));
    }
    return {};
  }

 private:
  Result<> add(const Source& source) {
    const Material* twin = twin_of(source);
    Material material{.name = source.name.empty() ? options_.name : std::string(without_number(source.name)),
                      .has_opacity_map = !source.is_opaque,
                      .two_sided = source.two_sided};
    if (twin) {
      material.name = twin->name;
      material.two_sided = twin->two_sided;
    }
    if (source.has_other_pictures) {
      warnings_.push_back(warning(
          kDropped, "material '{}' has pictures besides its colour and gloss, which are left out", source.name));
    }
    // With no picture, a material that the game knows already keeps what it has there.
    const bool is_known = twin != nullptr || !source.texture_path.empty();
    std::optional<Image> image;
    if (source.colour || !is_known) {
      GRANARY_TRY(image, paint(source));
    }
    if (source.colour || !twin || twin->stages[0].texture != kNoTexture) {
      GRANARY_TRY(material.stages[0].texture, add_slot(path_of(source, twin), std::move(image)));
    }
    model_.materials.push_back(std::move(material));
    return {};
  }

  std::string picture_name(const Source& source) const {
    return source.colour ? plain_name(document_.pictures[*source.colour].name) : "";
  }

  std::string path_in_original(const Material& material) const {
    const int32_t slot = material.stages[0].texture;
    return slot == kNoTexture ? "" : original_->textures[slot].path;
  }

  // The export names both a picture and its material after the texture.
  const Material* twin_of(const Source& source) const {
    if (!original_) return nullptr;
    const auto is_named = [&](const Material& material, std::string_view name) {
      return !name.empty() && (name == plain_name(path_in_original(material)) || name == plain_name(material.name));
    };
    const Material* found = nullptr;
    for (const std::string& name : {picture_name(source), plain_name(source.name)}) {
      for (const Material& material : original_->materials) {
        if (!is_named(material, name)) continue;
        if (!found || material.has_opacity_map != source.is_opaque) found = &material;
        if (material.has_opacity_map != source.is_opaque) return found;
      }
      if (found) break;
    }
    return found;
  }

  std::string usual_path(const Source& source, const Material* twin) const {
    if (twin && !path_in_original(*twin).empty()) return path_in_original(*twin);
    std::string name = picture_name(source);
    if (!source.texture_path.empty() && (name.empty() || name == plain_name(source.texture_path))) {
      return source.texture_path;
    }
    if (name.empty()) name = to_lower(source.name.empty() ? options_.name : options_.name + "_" + source.name);
    const bool has_model = original_ != nullptr && !original_->textures.empty();
    const std::string_view folder = has_model ? folder_of_path(original_->textures[0].path) : "";
    return in_folder(folder.empty() ? options_.home_folder : folder, ascii_name(name) + ".dds");
  }

  std::string path_of(const Source& source, const Material* twin) {
    const std::string usual = usual_path(source, twin);
    std::string path = options_.texture_folder.empty() ? usual : moved_texture(usual, options_.texture_folder);
    for (const auto& [old_name, new_path] : options_.textures) {
      const bool is_whole = !folder_of_path(old_name).empty();
      const bool matches =
          is_whole ? package_name(old_name) == package_name(usual) || package_name(old_name) == package_name(path)
                   : plain_name(old_name) == plain_name(path) || plain_name(old_name) == picture_name(source);
      if (!matches) continue;
      renamed_.push_back(old_name);
      return new_path;
    }
    return path;
  }

  // Nothing, with a warning, if it cannot be read.
  Result<std::optional<Image>> decode(uint32_t index) {
    const gltf::read::Picture& picture = document_.pictures[index];
    const auto give_up = [&](const Diagnostic& problem) {
      warnings_.push_back(warning(kBadPicture, "picture '{}' is left out: {}", picture.name, problem.message));
      return std::nullopt;
    };
    if (!picture.file) return give_up(picture.file.error());
    const Result<image::Description> description = image::describe_image(*picture.file);
    if (!description) return give_up(description.error());
    texels_ += uint64_t{description->width} * description->height;
    if (texels_ > kMaxImportedTexels) {
      return fail(kImportTooLarge, "its materials' pictures have over {} pixels in all", kMaxImportedTexels);
    }
    const Result<Texture> texture = image::read_image(*picture.file, warnings_);
    if (!texture) return give_up(texture.error());
    return decode_image(texture->levels[0]);
  }

  Result<std::optional<Image>> paint(const Source& source) {
    std::optional<Image> image = Image{.width = kPlainSize,
                                       .height = kPlainSize,
                                       .data = Bytes(image_size(PixelFormat::Rgba8, kPlainSize, kPlainSize), 255)};
    if (source.colour) {
      GRANARY_TRY(image, decode(*source.colour));
    }
    if (!image) return image;
    apply_factor(*image, source);
    if (source.gloss && source.is_opaque) {
      GRANARY_TRY(std::optional<Image> gloss, decode(*source.gloss));
      if (gloss) apply_gloss(*image, std::move(*gloss));
    }
    return image;
  }

  // Materials share a slot if their pictures come out alike. Another picture of the same name gains a number.
  Result<int32_t> add_slot(const std::string& wanted, std::optional<Image> image) {
    const std::string_view extension = extension_of(std::string_view(wanted).substr(folder_of_path(wanted).size()));
    const std::string_view stem = std::string_view(wanted).substr(0, wanted.size() - extension.size());
    const bool keeps_format =
        !image || equal_ignoring_case(extension, ".dds") || equal_ignoring_case(extension, ".tga");
    for (size_t copy = 1; model_.textures.size() < kMaxImportedPictures; ++copy) {
      TextureSlot slot{.path = fmt::format("{}{}{}", stem, copy == 1 ? "" : fmt::format("_{}", copy),
                                           keeps_format ? extension : ".dds")};
      const std::string file = picture_file_name(slot.path);
      const auto namesake = std::ranges::find_if(model_.textures, [&](const TextureSlot& other) {
        return image && other.image ? picture_file_name(other.path) == file : other.path == slot.path && !image;
      });
      if (namesake == model_.textures.end()) {
        if (image) slot.image = std::make_shared<const Texture>(Texture{.levels = {std::move(*image)}});
        model_.textures.push_back(std::move(slot));
        return static_cast<int32_t>(model_.textures.size() - 1);
      }
      if (!image || namesake->image->levels[0] == *image) {
        return static_cast<int32_t>(namesake - model_.textures.begin());
      }
    }
    return fail(kImportTooLarge, "its materials need over {} pictures", kMaxImportedPictures);
  }

  Model& model_;
  const Document& document_;
  const Model* original_;
  const ImportOptions& options_;
  Diagnostics& warnings_;
  std::map<uint32_t, uint32_t> places_;  // In the model, by the document's index.
  std::vector<std::string> renamed_;     // The OLD names that were found.
  uint64_t texels_ = 0;
};

}  // namespace

std::string picture_file_name(std::string_view path) { return std::string(file_name_of(package_name(path))); }

std::string moved_texture(std::string_view path, std::string_view folder) {
  return in_folder(folder, path.substr(folder_of_path(path).size()));
}

Result<> import_materials(Model& model, const Document& document, const Model* original, const ImportOptions& options,
                          Diagnostics& warnings) {
  MaterialImport materials(model, document, original, options, warnings);
  for (Mesh& mesh : model.meshes) {
    for (TriangleGroup& group : mesh.groups) {
      GRANARY_TRY(group.material, materials.place_of(group.material));
      if (model.materials.size() <= kMaxImportedPictures) continue;
      return fail(kImportTooLarge, "it has over {} materials", kMaxImportedPictures);
    }
  }
  return materials.check_paths();
}

}  // namespace granary::kinds
