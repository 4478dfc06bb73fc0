#pragma once

// A glTF document as one of the game's models or clips. docs/importing.md has the rules.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/file_source.hpp"
#include "formats/gltf/read/document.hpp"

namespace granary::kinds {

inline constexpr size_t kMaxImportedBones = 1024;
inline constexpr size_t kMaxImportedPictures = 256;
inline constexpr uint64_t kMaxImportedTexels = 1 << 27;  // In all pictures together.
inline constexpr float kMaxImportedSeconds = 600;

struct ImportOptions {
  std::string name;         // Of the result, with no folder or extension. It names what has no name of its own.
  std::vector<Model> like;  // The models of the original, if there is one.
  std::string clip;         // This clip, in place of the model.
  // Where the game finds the pictures: by `textures`, else in `texture_folder`, else where the original or the
  // document says, else in `home_folder`.
  std::vector<std::pair<std::string, std::string>> textures;  // OLD, NEW
  std::string texture_folder;
  std::string home_folder;  // The folder of the result in the game, if that is known.
};

// Whether a package name ends in .glb or .gltf.
bool is_gltf_name(std::string_view package);

// A package, with the files beside it that it names.
Result<gltf::read::Document> read_gltf(const FileSource& files, std::string_view package);

// The models of a .gr2, for ImportOptions::like.
Result<std::vector<Model>> read_original(ByteView gr2, Diagnostics& warnings);

// "d:/ymir work/item" for a folder such as "client/Ymir Work/item". Empty if it is not in `ymir work`.
std::string game_folder_of(std::string_view folder);

// In Metin2's space. A texture slot has an image, in Rgba8, if the document has its picture. No two of those have the
// same picture_file_name.
Result<Model> import_model(const gltf::read::Document& document, const ImportOptions& options, Diagnostics& warnings);

bool has_meshes(const gltf::read::Document& document);
// One with no name is called by its number.
std::vector<std::string> clip_names(const gltf::read::Document& document);

// `options.clip` may be empty if the document has one animation.
Result<Clip> import_clip(const gltf::read::Document& document, const ImportOptions& options, Diagnostics& warnings);

// The last part of a texture's path, as in a package name.
std::string picture_file_name(std::string_view path);
// The path of that file in another folder.
std::string moved_texture(std::string_view path, std::string_view folder);

// What every picture holds that was imported with that ImportOptions::name. It tells them from anybody else's.
std::string picture_mark(std::string_view name);

struct ImportedPicture {
  std::string path;  // As the model names it.
  Bytes file;
};

struct ImportedFiles {
  Bytes gr2;
  std::vector<ImportedPicture> pictures;
};

// The model with its pictures; or a clip, if one is asked for or the document has nothing else. `source` is recorded as
// the artist's file.
Result<ImportedFiles> import_gltf(const gltf::read::Document& document, const ImportOptions& options,
                                  std::string_view source, Diagnostics& warnings);

}  // namespace granary::kinds
