#include "kinds/model/check.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/reader.hpp"
#include "kinds/collision/load.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"
#include "kinds/model/untextured.hpp"

namespace granary::kinds {
namespace {

template <class Named>
NameSet name_set(const std::vector<Named>& items) {
  NameSet names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(static_cast<uint32_t>(hash_text(item.name).low));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

void check_stand_in_texture(Checking& checking, GrannyFacts& facts) {
  const std::string twin = texture_named_after(checking.package);
  if (!checking.files.contains(twin) || !checking.is_first_mention(twin)) return;
  checking.use(twin);
  facts.slot_paths.push_back(twin);
  checking.findings.push_back(
      warning(kFoundByFallback, "it names no texture, and only {} is used in place of one", twin));
}

void check_models(Checking& checking, const granny::Document& document, GrannyFacts& facts) {
  std::vector<Model> models = granny::make_models(document, granny::Rules::Metin2, checking.findings);
  drop_collision_shapes(models, checking.package);
  for (const Model& model : models) {
    if (model.meshes.empty()) continue;
    facts.has_meshes = true;
    facts.skeletons.push_back(name_set(model.skeleton.bones));
    if (model.textures.empty()) check_stand_in_texture(checking, facts);
    for (const TextureSlot& slot : model.textures) {
      facts.slot_paths.push_back(slot.path);
      if (!slot.image) checking.follow({slot.path}, kNeedTexture);
    }
  }
  // The game may load a texture even if no triangle draws it.
  for (const granny::SourceTexture& texture : document.textures) {
    if (std::ranges::contains(facts.slot_paths, texture.path)) continue;
    checking.use(resolve_texture(checking.files, texture.path, checking.package).package);
  }
  if (checking.files.contains(texture_named_after(checking.package))) {
    std::erase_if(models, [](const Model& model) { return model.textures.empty(); });
  }
  if (std::optional<Diagnostic> white = find_untextured(models)) checking.findings.push_back(std::move(*white));
  drop_embedded_warnings(checking.findings);
  for (int lod = 1; lod <= kMaxLod; ++lod) checking.use(lod_name(checking.package, lod));
  checking.use(collision_named_after(checking.package));
}

}  // namespace

Result<> check_granny(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const granny::Document document, granny::read_document(bytes, checking.findings));
  GrannyFacts facts{.has_clips = !document.clips.empty()};
  if (facts.has_clips) {
    for (const TrackGroup& group : document.clips[0].groups) facts.track_groups.push_back(name_set(group.tracks));
  }
  if (!document.meshes.empty()) check_models(checking, document, facts);
  checking.keep(std::move(facts));
  return {};
}

}  // namespace granary::kinds
