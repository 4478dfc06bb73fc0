#include "tasks/import.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/encoding.hpp"
#include "base/virtual_path.hpp"
#include "client/root_layout.hpp"
#include "formats/gltf/read/codes.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/stock.hpp"
#include "kinds/gltf/codes.hpp"
#include "kinds/gltf/import.hpp"
#include "kinds/model/lods.hpp"
#include "tasks/codes.hpp"
#include "tasks/outputs.hpp"

namespace granary::tasks {
namespace {

Path folder_around(const Path& file) { return client::normal_path(file).parent_path(); }

// The game's files have their names in any case of letters. Empty if there is none.
Path find_beside(const Path& file, std::string_view name) {
  const Path folder = folder_around(file);
  for (const FolderEntry& entry : real_disk().list(to_text(folder), false).value_or(std::vector<FolderEntry>())) {
    if (package_name(entry.name) == name) return folder / to_path(entry.name);
  }
  return {};
}

Result<granny::TextureChanges> moves_to_folder(ByteView gr2, std::string_view folder) {
  Diagnostics repeated;
  GRANARY_TRY(const granny::Document document, granny::read_document(gr2, repeated));
  granny::TextureChanges changes;
  for (const Model& model : granny::make_models(document, granny::Rules::Metin2, repeated)) {
    for (const TextureSlot& slot : model.textures) {
      changes.emplace_back(slot.path, kinds::moved_texture(slot.path, folder));
    }
  }
  return changes;
}

// Models often share a picture, such as a face.
bool differ_only_in_mark(std::string_view old, std::string_view marked, std::string_view mark) {
  const size_t start = marked.find(mark);
  return old.size() == marked.size() && old.starts_with(marked.substr(0, start)) &&
         old.ends_with(marked.substr(start + mark.size()));
}

class Importer {
 public:
  Importer(const ImportRequest& request, Diagnostics& warnings) : request_(request), warnings_(warnings) {}

  Result<Imported> run() {
    output_ = request_.output;
    if (names_folder(output_)) output_ = (output_ / request_.input.filename()).replace_extension(".gr2");
    if (extension_of_path(output_) != ".gr2") return fail(kUsage, "-o must name a folder or end in .gr2");
    outputs_.protect(std::array{request_.input, request_.like});

    GRANARY_TRY(const Bytes bytes, read_file(request_.input));
    Diagnostics found;
    Result<kinds::ImportedFiles> files = granny::is_granny(bytes) ? from_granny(bytes, found) : from_gltf(bytes, found);
    append(warnings_, std::move(found), to_text(request_.input));
    if (!files) return Failure(std::move(files.error()).in(to_text(request_.input)));

    GRANARY_CHECK(describe(files->gr2));
    GRANARY_CHECK(outputs_.write(output_, files->gr2));
    imported_.files.push_back(output_);
    for (const kinds::ImportedPicture& picture : files->pictures) GRANARY_CHECK(write(picture));
    warn_of_lods();
    return std::move(imported_);
  }

 private:
  std::string result_name() const { return to_utf8(to_text(output_.stem())); }

  Result<kinds::ImportedFiles> from_granny(ByteView bytes, Diagnostics& warnings) const {
    if (!request_.like.empty()) return fail(kUsage, "--like is for glTF files; a .gr2 keeps its own skeleton");
    granny::ConvertOptions options{.clip = request_.clip};
    if (!request_.texture_folder.empty() && request_.clip.empty()) {
      GRANARY_TRY(options.textures, moves_to_folder(bytes, request_.texture_folder));
    }
    options.textures.append_range(request_.textures);  // The last change wins.
    GRANARY_TRY(Bytes gr2, granny::convert_to_stock(bytes, options, warnings));
    return kinds::ImportedFiles{.gr2 = std::move(gr2)};
  }

  Result<kinds::ImportedFiles> from_gltf(ByteView bytes, Diagnostics& warnings) {
    if (!gltf::read::is_gltf(bytes)) return fail(gltf::read::kNotGltf, "it is not a .glb, .gltf or .gr2");
    kinds::ImportOptions options{.name = result_name(),
                                 .clip = request_.clip,
                                 .textures = request_.textures,
                                 .texture_folder = request_.texture_folder,
                                 .home_folder = kinds::game_folder_of(to_text(folder_around(output_)))};
    if (!request_.like.empty()) {
      GRANARY_TRY(options.like, read_original());
    }
    const auto side_files = [&](std::string_view name) { return read_side_file(name); };
    GRANARY_TRY(const gltf::read::Document document, gltf::read::read_document(bytes, side_files));
    imported_.other_clips = kinds::clip_names(document);
    return kinds::import_gltf(document, options, to_utf8(to_text(request_.input.filename())), warnings);
  }

  Result<std::vector<Model>> read_original() {
    const std::string name = to_text(request_.like);
    GRANARY_TRY(const Bytes bytes, in_file(name, read_file(request_.like)));
    Diagnostics found;
    Result<std::vector<Model>> models = in_file(name, kinds::read_original(bytes, found));
    append(warnings_, std::move(found), name);
    return models;
  }

  Result<Bytes> read_side_file(std::string_view name) {
    const Path folder = folder_around(request_.input);
    Path path = folder / to_path(name);
    if (real_disk().status(to_text(path)).kind == FileKind::Absent) {
      const Path in_other_case = find_beside(path, kinds::picture_file_name(name));
      if (!in_other_case.empty()) path = in_other_case;
    }
    if (!is_within(real_path(path), real_path(folder))) {
      return fail(gltf::read::kOutsideFolder, "it names '{}', which is a link that leaves its folder", name);
    }
    if (real_disk().status(to_text(path)).version.size > gltf::read::kMaxBytes) {
      return fail(gltf::read::kOverLimit, "'{}' has over {} bytes", name, gltf::read::kMaxBytes);
    }
    outputs_.protect(path);
    return read_file(path);
  }

  Result<> describe(ByteView gr2) {
    Diagnostics repeated;
    GRANARY_TRY(const granny::Document document, granny::read_document(gr2, repeated));
    for (const Model& model : granny::make_models(document, granny::Rules::Metin2, repeated)) {
      Imported::Model summary{.name = model.name, .bones = model.skeleton.bones.size(), .meshes = model.meshes.size()};
      for (const Mesh& mesh : model.meshes) {
        summary.vertices += mesh.positions.size();
        summary.triangles += mesh.indices.size() / 3;
      }
      imported_.models.push_back(std::move(summary));
    }
    for (const granny::SourceTexture& texture : document.textures) imported_.textures.push_back(texture.path);
    for (const Clip& clip : document.clips) {
      const auto travelling =
          std::ranges::find_if(clip.groups, [](const TrackGroup& group) { return group.loop_translation != vec3(0); });
      const vec3 travel = travelling == clip.groups.end() ? vec3(0) : travelling->loop_translation;
      imported_.clips.push_back({.name = clip.name, .duration = clip.duration, .travel = travel});
    }
    if (!imported_.clips.empty()) imported_.other_clips.clear();
    return {};
  }

  Result<> write(const kinds::ImportedPicture& picture) {
    const std::string name = kinds::picture_file_name(picture.path);
    if (!is_safe_name(name)) {
      warnings_.push_back(warning(kinds::kTexturePath, "no file can be called '{}'", name).in(to_text(output_)));
      return {};
    }
    const Path present = find_beside(output_, name);
    const Path path = output_.parent_path() / (present.empty() ? to_path(name) : present.filename());
    const Bytes old = read_file(path).value_or(Bytes());
    const std::string mark = kinds::picture_mark(result_name());
    if (!present.empty() && !as_text(old).contains(mark)) {
      if (differ_only_in_mark(as_text(old), as_text(picture.file), mark)) return {};
      warnings_.push_back(warning(kinds::kTexturePath,
                                  "it was not made for this model, so it keeps its picture; write to another folder, "
                                  "or rename the texture")
                              .in(to_text(path)));
      return {};
    }
    GRANARY_CHECK(outputs_.write(path, picture.file));
    imported_.files.push_back(path);
    return {};
  }

  void warn_of_lods() {
    const Path lod = find_beside(output_, kinds::lod_name(package_name(to_text(output_.filename())), 1));
    if (imported_.models.empty() || lod.empty()) return;
    warnings_.push_back(
        warning(kinds::kOldLod, "at a distance, the game will draw {} in its place", to_text(lod.filename()))
            .in(to_text(output_)));
  }

  const ImportRequest& request_;
  Diagnostics& warnings_;
  Path output_;
  Outputs outputs_;
  Imported imported_;
};

}  // namespace

Result<Imported> import_file(const ImportRequest& request, Diagnostics& warnings) {
  return Importer(request, warnings).run();
}

}  // namespace granary::tasks
