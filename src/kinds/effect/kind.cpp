// Effects, their meshes and their lists of images.

#include "kinds/kind.hpp"

#include "formats/metin2/effect_mesh.hpp"
#include "formats/metin2/effect_script.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/checking.hpp"
#include "kinds/effect/describe.hpp"
#include "kinds/effect/load.hpp"
#include "kinds/effect/recipes.hpp"

namespace granary::kinds {
namespace {

Result<> open_effect(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& /*options*/, Diagnostics& warnings) {
  GRANARY_TRY(opened.content, load_effect(opened.library, opened.package, warnings));
  return {};
}

Result<> check_effect(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::ScriptBlock script, metin2::parse_script(bytes, checking.findings));
  metin2::effect_of(script, checking.findings);
  checking.follow_all(metin2::named_files(script), kNeedEffect);
  return {};
}

Result<> check_mesh(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const auto meshes, metin2::read_effect_meshes(bytes, checking.findings));
  for (const metin2::EffectMesh& mesh : meshes) checking.follow(mesh.texture, kNeedEffect);
  return {};
}

Result<> check_image_list(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<Reference> frames, metin2::read_image_list(bytes, checking.findings));
  checking.follow_all(frames, kNeedEffect);
  return {};
}

}  // namespace

void add_effect_kinds(KindTable& table) {
  table.rows.push_back({.name = "effect",
                        .claims = is_effect_script_name,
                        .cooked_as = GRANARY_KIND_EFFECT,
                        .open = open_effect,
                        .in_batch = [](std::string_view) { return InBatch::Besides; },
                        .check = check_effect,
                        .needs_referrer = true,
                        .describe = describe_effect,
                        .describe_cooked = describe_cooked_effect,
                        .recipes = effect_recipes});
  table.rows.push_back({.name = "effect mesh",
                        .claims = is_effect_mesh_name,
                        .open = open_effect,
                        .check = check_mesh,
                        .needs_referrer = true,
                        .describe = describe_effect_meshes});
  table.rows.push_back({.name = "image list",
                        .claims = is_image_list_name,
                        .open = open_effect,
                        .check = check_image_list,
                        .needs_referrer = true,
                        .describe = describe_effect});
}

}  // namespace granary::kinds
