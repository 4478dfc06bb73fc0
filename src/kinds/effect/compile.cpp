#include "kinds/effect/compile.hpp"

#include <algorithm>
#include <ranges>

#include "base/virtual_path.hpp"
#include "formats/cooked/effect.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/effect/names.hpp"
#include "kinds/library.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {
namespace {

using metin2::EffectBlock;
using metin2::EffectMesh;
using Numbers = std::vector<uint32_t>;

constexpr Need kNeedPicture{
    .code = kMissingEffect, .noun = "texture", .in_check = Severity::Warning, .is_texture = true};

// In seconds, for files that are opened with no script to set their pace.
constexpr float kLoneFrameDelay = 0.02f;
constexpr float kLonePictureDelay = 0.1f;

// Over all of an effect's mesh files. They bound the size of the cooked file, and the time to draw it.
constexpr size_t kMaxVertices = 8'000'000;
constexpr size_t kMaxTriangles = 1'000'000;

// A metre square, standing on the origin and facing -Y.
EffectMesh upright_square() {
  return {.vertices = {{.position = {-50, 0, 0}, .uv = {0, 1}},
                       {.position = {50, 0, 0}, .uv = {1, 1}},
                       {.position = {50, 0, 100}, .uv = {1, 0}},
                       {.position = {-50, 0, 100}, .uv = {0, 0}}},
          .triangles = {{.vertex_count = 4, .indices = {0, 1, 2, 0, 2, 3}}},
          .frames = {{.visibility = 1}}};
}

class EffectCompiler {
 public:
  EffectCompiler(const FileSource& files, std::string_view package, Diagnostics& warnings)
      : files_(files), package_(package), warnings_(warnings) {}

  Result<Bytes> compile_script() {
    GRANARY_TRY(const auto blocks, read_with(metin2::read_effect_script, files_, package_, warnings_));
    for (const EffectBlock& block : blocks) {
      if (block.emitter) {
        add_emitter(block, *block.emitter);
      } else {
        add_meshes(block, block.mesh_file.path, shapes_named(block.mesh_file));
      }
    }
    return writer_.finish();
  }

  Result<Bytes> compile_meshes() {
    GRANARY_TRY(const Shapes shapes, read_shapes(package_));
    add_meshes(metin2::looping_mesh_block(kLoneFrameDelay), file_name_of(package_), shapes);
    return writer_.finish();
  }

  Result<Bytes> compile_image_list() {
    GRANARY_TRY(const Numbers frames, read_frames(package_));
    EffectBlock block = metin2::looping_mesh_block(kLonePictureDelay);
    block.plain_element.rules.blend.source = GRANARY_FACTOR_SOURCE_ALPHA;
    block.plain_element.rules.blend.target = GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA;
    writer_.add_meshes(block, file_name_of(package_), Numbers{writer_.add_shape(upright_square(), frames)});
    return writer_.finish();
  }

 private:
  // The meshes of one file.
  struct Shapes {
    Numbers numbers;
    size_t triangles = 0;  // The most that they draw at once.
  };

  void warn(Diagnostic problem, uint32_t line = 0) {
    warnings_.push_back(std::move(problem).in(package_).at_line(line));
  }

  void cap_frames(auto& frames, uint32_t line) {
    if (frames.size() <= layout::kMaxTextureFrames) return;
    warn(warning(metin2::kEffectCapped, "a list of textures is cut to its first {}", layout::kMaxTextureFrames), line);
    frames.resize(layout::kMaxTextureFrames);
  }

  // Each path is looked for, and missed, once for each file that names it.
  const std::string& package_of(const Reference& reference, const Need& need, const std::string& referrer) {
    const auto [entry, is_first] = found_.try_emplace({referrer, reference.path});
    if (is_first) entry->second = follow_or_warn(files_, reference, need, referrer, warnings_);
    return entry->second;
  }

  uint32_t texture_named(const Reference& reference, const std::string& referrer) {
    return writer_.add_texture(package_of(reference, kNeedPicture, referrer), reference.path);
  }

  Result<Numbers> read_frames(const std::string& list) {
    GRANARY_TRY(std::vector<Reference> pictures, read_with(metin2::read_image_list, files_, list, warnings_));
    cap_frames(pictures, 0);
    Numbers frames;
    for (const Reference& picture : pictures) frames.push_back(texture_named(picture, list));
    return frames;
  }

  // One texture, or those of an .ifl.
  Numbers frames_named(const Reference& reference, const std::string& referrer) {
    if (reference.path.empty()) return {};
    if (!is_image_list_name(package_name(reference.path))) return {texture_named(reference, referrer)};
    const std::string& list = package_of(reference, kNeedEffect, referrer);
    const auto [entry, is_first] = image_lists_.try_emplace(list);
    if (is_first && !list.empty()) entry->second = or_warn(read_frames(list), warnings_).value_or(Numbers());
    return entry->second;
  }

  Result<Shapes> read_shapes(const std::string& file) {
    GRANARY_TRY(const auto meshes, read_with(metin2::read_effect_meshes, files_, file, warnings_));
    size_t vertex_count = vertex_count_;
    for (const EffectMesh& mesh : meshes) vertex_count += mesh.vertices.size();
    if (vertex_count > kMaxVertices) {
      return Failure(error(metin2::kEffectCapped, "with it the effect has over {} vertices", kMaxVertices).in(file));
    }
    vertex_count_ = vertex_count;
    Shapes shapes;
    for (const EffectMesh& mesh : meshes) {
      if (mesh.frames.empty()) continue;  // Then no mesh of the file has any.
      shapes.numbers.push_back(writer_.add_shape(mesh, frames_named(mesh.texture, file)));
      const auto count_of = [](const metin2::EffectTriangles& triangles) { return triangles.indices.size() / 3; };
      shapes.triangles += std::ranges::max(mesh.triangles | std::views::transform(count_of));
    }
    return shapes;
  }

  const Shapes& shapes_named(const Reference& reference) {
    const std::string& file = package_of(reference, kNeedEffect, package_);
    const auto [entry, is_first] = mesh_files_.try_emplace(file);
    if (is_first && !file.empty()) entry->second = or_warn(read_shapes(file), warnings_).value_or(Shapes());
    return entry->second;
  }

  void add_emitter(const EffectBlock& block, const metin2::EffectEmitter& emitter) {
    if (emitter.textures.empty()) {
      warn(warning(metin2::kIncomplete, "an emitter names no texture in TextureFiles, so it draws nothing"),
           block.line);
    }
    Numbers frames;
    for (const Reference& texture : emitter.textures) {
      if (frames.size() <= layout::kMaxTextureFrames) frames.append_range(frames_named(texture, package_));
    }
    cap_frames(frames, block.line);
    writer_.add_emitter(block, emitter, emitter.textures.empty() ? "" : emitter.textures.front().path, frames);
  }

  void add_meshes(const EffectBlock& block, std::string_view name, const Shapes& shapes) {
    if (mesh_count_ + shapes.numbers.size() > layout::kMaxEffectMeshes ||
        triangle_count_ + shapes.triangles > kMaxTriangles) {
      warn(warning(metin2::kEffectCapped, "a block is left out, since an effect has at most {} meshes and {} triangles",
                   layout::kMaxEffectMeshes, kMaxTriangles),
           block.line);
      return;
    }
    mesh_count_ += shapes.numbers.size();
    triangle_count_ += shapes.triangles;
    writer_.add_meshes(block, name, shapes.numbers);
  }

  const FileSource& files_;
  std::string package_;
  Diagnostics& warnings_;
  cooked::EffectWriter writer_;
  std::map<std::pair<std::string, std::string>, std::string> found_;
  std::map<std::string, Numbers> image_lists_;
  std::map<std::string, Shapes> mesh_files_;
  size_t mesh_count_ = 0;
  size_t vertex_count_ = 0;
  size_t triangle_count_ = 0;
};

}  // namespace

Result<Bytes> compile_effect(const FileSource& files, std::string_view package, Diagnostics& warnings) {
  EffectCompiler compiler(files, package, warnings);
  if (is_effect_mesh_name(package)) return compiler.compile_meshes();
  if (is_image_list_name(package)) return compiler.compile_image_list();
  return compiler.compile_script();
}

}  // namespace granary::kinds
